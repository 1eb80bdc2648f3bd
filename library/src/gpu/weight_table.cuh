// What the tables for weights share. Each lies in shared memory where the plan has slots, and
// straight in global memory where it has none. Interleaved copies of a table keep threads apart:
// copy c of a slot is at slot * copies + c.
#pragma once

#include "readers.cuh"

namespace histofw::hist::gpu {

class WeightTable {
 public:
  using Result = ZeroedEarlier;
  static constexpr bool takes_weights = true;
  static constexpr bool adds_to_result_early = false;

  __device__ __forceinline__ WeightTable(const Job& job, Window window)
      : job_(job), window_(window) {
    zero_shared(shared_at<char>(job.plan.table_offset),
                job.plan.shared_bytes - job.plan.table_offset);
  }

 protected:
  __device__ __forceinline__ bool is_shared() const { return job_.plan.slots != 0; }
  __device__ __forceinline__ uint32_t copies() const { return 1U << job_.plan.copy_bits; }
  __device__ __forceinline__ uint32_t place_of(uint32_t slot, uint32_t copy) const {
    return (slot << job_.plan.copy_bits) + (copy & (copies() - 1));
  }

  template <class Weight, class Use>
  __device__ __forceinline__ void for_each_inside(const Items<uint32_t>& bins,
                                                  const Items<Weight>& weights, const Use& use) {
    for_each_item([&](uint32_t item) {
      const uint32_t slot = bins.at[item] - window_.first_bin;
      if (slot < window_.bins) use(slot, static_cast<double>(weights.at[item]));
    });
  }

  template <class Use>
  __device__ __forceinline__ void for_each_slot(const Use& use) {
    if (!is_shared()) return;
#pragma unroll 1
    for (uint32_t slot = threadIdx.x; slot < window_.bins; slot += block_size) use(slot);
  }

  const Job& job_;
  Window window_;
};

template <class Reader, class Table>
HISTOFW_KERNEL(add_weights, 1) {
  if (is_needless(job)) return;
  const uint32_t slots = job.plan.slots == 0 ? job.bins : job.plan.slots;
  fill_tables<Reader, Table>(job, job.plan.windows, slots, job.plan.shares);
}

template <class Table>
Kernel kernel_for_floats(const Plan& plan) {
  if (plan.input == Input::f32_even) return add_weights<TwoFloatArrays<false>, Table>;
  return add_weights<AnyArrays, Table>;
}

template <class Table>
Kernel kernel_for_floats_or_values(const Plan& plan) {
  if (plan.input == Input::values32) return add_weights<WeightedValues<uint32_t>, Table>;
  if (plan.input == Input::values64) return add_weights<WeightedValues<uint64_t>, Table>;
  return kernel_for_floats<Table>(plan);
}

}  // namespace histofw::hist::gpu
