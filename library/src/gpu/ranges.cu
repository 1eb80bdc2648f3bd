// What the Python package needs around a histogram: the samples' range, and the edges.
#include "block.cuh"
#include "for_each_sample.cuh"

namespace histofw::hist::gpu {
namespace {

// Raises result[0] to the complement of the least rank, and result[1] to the greatest.
HISTOFW_KERNEL(find_extremes, 1) {
  with_bits(job.rules[0].type, [&](auto zero) {
    using Bits = decltype(zero);
    const auto* const samples = static_cast<const Bits*>(job.rules[0].samples);
    const Order<Bits> order(job.rules[0].type);
    auto lowest = static_cast<Bits>(~zero);
    Bits highest = 0;
    const auto visit = [&](Bits bits) {
      lowest = lesser(lowest, order.rank(bits));
      highest = greater(highest, order.rank(bits));
    };
    const Team grid = whole_grid();
    if (job.sample_stride == 1) {
      for_each_sample<sizeof(Bits) < 4 ? 4 : 8>(samples, job.length, grid, grid, visit);
    } else {
#pragma unroll 8
      for (uint32_t at = grid.rank; at < job.length; at += grid.size)
        visit(samples[at * job.sample_stride]);
    }
    raise_to(static_cast<uint64_t*>(job.result), ~uint64_t{lowest});
    raise_to(static_cast<uint64_t*>(job.result) + 1, highest);
  });
}

HISTOFW_KERNEL(write_all_edges, 1) { write_edges(job, whole_grid().rank, whole_grid().size); }

}  // namespace

Kernel range_kernel() { return find_extremes; }
Kernel edges_kernel() { return write_all_edges; }

}  // namespace histofw::hist::gpu
