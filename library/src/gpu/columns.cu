// Counts of interleaved rows, such as a matrix's columns or an image's channels. A line is the
// fewest samples of all the columns that fill whole vectors. A block takes a strip of many lines,
// so each of its threads always meets the same few columns.
#include "readers.cuh"

namespace histofw::hist::gpu {
namespace {

template <class Locator>
class Strip {
  using Bits = typename Locator::Bits;
  static constexpr uint32_t per_vector = 16 / sizeof(Bits);
  static constexpr uint32_t in_flight = 4;

 public:
  __device__ __forceinline__ Strip(const Job& job, Locator& locator, uint32_t group, uint32_t strip)
      : job_(job),
        plan_(job.plan),
        locator_(locator),
        samples_(static_cast<const Bits*>(job.rules[0].samples) + group * job.rules[0].steps.row),
        first_row_(group * job.columns),
        first_vector_(strip * plan_.strip_vectors) {
    zero_shared(table(), 4 * counters());
  }

  __device__ __forceinline__ void count(uint32_t share) {
    const uint32_t across = threadIdx.x % plan_.strip_vectors;
    const uint32_t down = threadIdx.x / plan_.strip_vectors;
    const uint32_t depth = block_size / plan_.strip_vectors;
    if (down >= depth || first_vector_ + across >= plan_.line_vectors) return;
    const uint64_t end = values() / per_vector;
    const uint64_t step = uint64_t{depth} * plan_.line_vectors;
    uint32_t* const own = table() + across * plan_.slots;
#pragma unroll 1
    for (uint64_t at = share * in_flight * step + uint64_t{down} * plan_.line_vectors +
                       first_vector_ + across;
         at < end; at += plan_.shares * in_flight * step) {
      uint4 loaded[in_flight];
#pragma unroll
      for (uint32_t load = 0; load < in_flight; ++load) {
        const uint64_t vector = at + load * step;
        loaded[load] =
            __ldg(reinterpret_cast<const uint4*>(samples_) + (vector < end ? vector : at));
      }
#pragma unroll
      for (uint32_t load = 0; load < in_flight; ++load) {
        uint32_t* counters = own;
        auto add = [&](auto bits) {
          atomicAdd(counters + min(locator_(bits), plan_.slots - 1), 1);
          counters += plan_.strip_vectors * plan_.slots;
        };
        if (at + load * step < end) unpack<Bits>(loaded[load], add);
      }
    }
  }

  // The few samples after the last whole vector.
  __device__ __forceinline__ void count_rest() {
    const uint32_t at = values() / per_vector * per_vector + threadIdx.x;
    if (at < values()) give(at, locator_(samples_[at]), 1);
  }

  __device__ __forceinline__ void add_to_result() {
#pragma unroll 1
    for (uint32_t at = threadIdx.x; at < counters(); at += block_size) {
      if (table()[at] == 0) continue;
      const uint32_t owner = at / plan_.slots;
      const uint32_t vector = first_vector_ + owner % plan_.strip_vectors;
      give(vector * per_vector + owner / plan_.strip_vectors, at % plan_.slots, table()[at]);
    }
  }

 private:
  __device__ __forceinline__ uint32_t* table() { return shared_at<uint32_t>(plan_.table_offset); }
  __device__ __forceinline__ uint32_t values() const { return job_.length * job_.columns; }
  __device__ __forceinline__ uint32_t counters() const {
    return plan_.strip_vectors * per_vector * plan_.slots;
  }

  // Bytes are counted as they are, and only now get their bins.
  __device__ __forceinline__ void give(uint32_t place, uint32_t slot, uint32_t count) {
    const uint32_t bin = sizeof(Bits) == 1 ? bin_of_byte(job_.rules[0], slot) : slot;
    if (bin < job_.bins)
      add_count(job_, (first_row_ + place % job_.columns) * job_.bins + bin, count);
  }

  const Job& job_;
  const Plan& plan_;
  Locator& locator_;
  const Bits* samples_;
  uint32_t first_row_;
  uint32_t first_vector_;
};

template <class Locator>
HISTOFW_KERNEL(count_columns, 1) {
  const uint32_t strips = job.plan.windows;
  Locator locator(job);
#pragma unroll 1
  for (uint32_t piece = blockIdx.x; piece < job.rows / job.columns * strips * job.plan.shares;
       piece += gridDim.x) {
    const uint32_t share = piece / strips % job.plan.shares;
    Strip<Locator> strip(job, locator, piece / strips / job.plan.shares, piece % strips);
    __syncthreads();
    strip.count(share);
    if (share == 0 && piece % strips == 0) strip.count_rest();
    __syncthreads();
    strip.add_to_result();
    __syncthreads();
  }
  if constexpr (std::is_same_v<Locator, ByWideValue>) report_largest(job, locator.largest);
}

template <class Locator>
struct ColumnKernel {
  static Kernel get() { return count_columns<Locator>; }
};

}  // namespace

Kernel column_kernel(const Plan& plan) {
  return kernel_by_locator<ColumnKernel, Raw<uint8_t>>(plan);
}

}  // namespace histofw::hist::gpu
