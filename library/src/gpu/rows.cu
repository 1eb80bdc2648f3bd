// Counts of many short rows. A warp takes a row in a table of its own, so no block waits at a
// barrier, and the counts go to the result with plain stores.
#include "readers.cuh"

namespace histofw::hist::gpu {
namespace {

__device__ __forceinline__ void give_count(const Job& job, uint32_t index, uint32_t count) {
  if (!job.replaces_result) {
    if (count != 0) add_count(job, index, count);
  } else if (job.is_narrow) {
    static_cast<uint32_t*>(job.result)[index] = count;
  } else {
    static_cast<Word64*>(job.result)[index] = count;
  }
}

template <class Locator>
HISTOFW_KERNEL(count_rows, 1) {
  const uint32_t warp = threadIdx.x / 32;
  const Team lanes = {threadIdx.x % 32, 32};
  uint32_t* const tables = shared_at<uint32_t>(job.plan.table_offset);
  uint32_t* const table = tables + warp * job.plan.slots;
  Locator locator(job);
  zero_shared(tables, block_size / 32 * job.plan.slots * 4);
  __syncthreads();
  for (uint32_t row = warp * gridDim.x + blockIdx.x; row < job.rows;
       row += block_size / 32 * gridDim.x) {
    const auto* const samples =
        static_cast<const typename Locator::Bits*>(job.rules[0].samples) + row * job.sample_stride;
    for_each_sample<4, true>(samples, job.length, lanes, lanes, [&](auto bits) {
      // The slot after the last bin takes the samples that have none.
      atomicAdd(table + table_index(min(locator(bits), job.bins)), 1);
    });
    __syncwarp();
    for (uint32_t bin = lanes.rank; bin < job.bins; bin += 32) {
      give_count(job, row * job.result_stride + bin, table[table_index(bin)]);
      table[table_index(bin)] = 0;
    }
    __syncwarp();
  }
  if constexpr (std::is_same_v<Locator, ByWideValue>) report_largest(job, locator.largest);
}

template <class Locator>
struct RowKernel {
  static Kernel get() { return count_rows<Locator>; }
};

}  // namespace

Kernel row_kernel(const Plan& plan) { return kernel_by_locator<RowKernel, ByValue<uint8_t>>(plan); }

}  // namespace histofw::hist::gpu
