// Sums of weights, in shared memory where the plan has slots and straight in global memory where
// it has none. Interleaved copies of a table keep threads apart: copy c of a slot is at
// slot * copies + c.
#include "readers.cuh"
#include "stage.cuh"

namespace histofw::hist::gpu {
namespace {

class WeightTable {
 public:
  // Sums are zeroed before the launch.
  struct Result {
    __device__ __forceinline__ explicit Result(const Job&) {}
    __device__ __forceinline__ void announce() { __syncthreads(); }
    __device__ __forceinline__ void await() { __syncthreads(); }
  };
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

// Shared memory adds doubles by retrying until no other thread interferes, which is very slow on a
// frequent bin. So each warp watches for one, and sums it in registers. With staged_sums
// there is no table, and a Stage takes what it can.
template <Method Kind>
class Sums : public WeightTable {
  static constexpr bool is_staged = Kind == Method::staged_sums;

 public:
  using WeightTable::WeightTable;

  template <class Weight>
  __device__ __forceinline__ void add(const Items<uint32_t>& bins, const Items<Weight>& weights) {
    const uint32_t own = bins.at[0] - window_.first_bin;
    const uint32_t rival = __shfl_sync(all_lanes, own, 0);
    const int votes = __popc(__ballot_sync(all_lanes, own == rival));
    if (rival < window_.bins && votes > 4 + __popc(__ballot_sync(all_lanes, own == frequent_))) {
      release_frequent();
      frequent_ = rival;
    }
    for_each_inside(bins, weights, [&](uint32_t slot, double weight) {
      if (slot == frequent_) {
        frequent_sum_ += weight;
      } else if (!is_staged || !stage_.put(slot, weight)) {
        add_one(slot, weight);
      }
    });
    if constexpr (is_staged) stage_.end_tile();
  }

  __device__ __forceinline__ void add_to_result() {
    release_frequent();
    if (is_staged) return stage_.finish();
    __syncthreads();
    for_each_slot([&](uint32_t slot) {
      double sum = 0;
      for (uint32_t copy = 0; copy < copies(); ++copy) {
        sum += table()[index_of(slot, threadIdx.x + copy)];
      }
      if (sum != 0) atomicAdd(result() + slot, sum);
    });
  }

 private:
  __device__ __forceinline__ double* table() { return shared_at<double>(job_.plan.table_offset); }
  __device__ __forceinline__ double* result() {
    return static_cast<double*>(job_.result) + window_.result_index;
  }

  // Moving a sum would undo what copies gain, so only the parts, which have none, do that.
  __device__ __forceinline__ uint32_t index_of(uint32_t slot, uint32_t copy) const {
    return Kind == Method::part_sums ? sums_index(slot) : place_of(slot, copy);
  }

  __device__ __forceinline__ void add_one(uint32_t slot, double weight) {
    if (!is_staged && is_shared()) {
      atomicAdd(table() + index_of(slot, threadIdx.x), weight);
    } else {
      atomicAdd(result() + slot, weight);
    }
  }

  __device__ __forceinline__ void release_frequent() {
    if (frequent_ == no_bin) return;
    for (uint32_t reach = 1; reach < 32; reach *= 2) {
      frequent_sum_ += __shfl_xor_sync(all_lanes, frequent_sum_, reach);
    }
    if (threadIdx.x % 32 == threadIdx.x / 32) add_one(frequent_, frequent_sum_);
    frequent_sum_ = 0;
  }

  uint32_t frequent_ = no_bin;
  double frequent_sum_ = 0;
  Stage stage_{job_};
};

// A scale soon stops rising, so most weights need only a look at it.
class Scales : public WeightTable {
 public:
  using WeightTable::WeightTable;

  template <class Weight>
  __device__ __forceinline__ void add(const Items<uint32_t>& bins, const Items<Weight>& weights) {
    for_each_inside(bins, weights, [&](uint32_t slot, double weight) {
      if (is_shared()) {
        raise(table() + slot, scale_of(weight));
      } else {
        raise(job_.scales + window_.result_index + slot, scale_of(weight));
      }
    });
  }

  __device__ __forceinline__ void add_to_result() {
    for_each_slot([&](uint32_t slot) {
      if (table()[slot] != 0) atomicMax(job_.scales + window_.result_index + slot, table()[slot]);
    });
  }

 private:
  __device__ __forceinline__ uint32_t* table() {
    return shared_at<uint32_t>(job_.plan.table_offset);
  }
  __device__ __forceinline__ static void raise(uint32_t* known, uint32_t scale) {
    if (*static_cast<volatile uint32_t*>(known) < scale) atomicMax(known, scale);
  }
};

// A sum in shared memory has three 32-bit digits, since only those have atomics that never retry.
// The thread that makes a digit wrap passes the carry on.
class FixedSums : public WeightTable {
 public:
  __device__ __forceinline__ FixedSums(const Job& job, Window window) : WeightTable(job, window) {
    __syncthreads();
    for_each_slot([&](uint32_t slot) { digits(3)[slot] = job.scales[window.result_index + slot]; });
  }

  template <class Weight>
  __device__ __forceinline__ void add(const Items<uint32_t>& bins, const Items<Weight>& weights) {
    for_each_inside(bins, weights, [&](uint32_t slot, double weight) {
      const uint32_t scale =
          is_shared() ? digits(3)[slot] : job_.scales[window_.result_index + slot];
      const int64_t term = to_fixed(weight, scale);
      if (!is_shared()) return add_globally(slot, FixedSum::of(term));
      const uint32_t place = place_of(slot, threadIdx.x);
      const auto add_digit = [&](uint32_t digit, int64_t rest) {
        const auto low = static_cast<uint32_t>(rest);
        const bool wraps = low != 0 && atomicAdd(digits(digit) + place, low) > ~low;
        return (rest >> 32) + wraps;
      };
      add_digit(2, add_digit(1, add_digit(0, term)));
    });
  }

  __device__ __forceinline__ void add_to_result() {
    for_each_slot([&](uint32_t slot) {
      FixedSum sum{};
      for (uint32_t copy = 0; copy < copies(); ++copy) {
        const uint32_t place = place_of(slot, threadIdx.x + copy);
        sum += {uint64_t{digits(1)[place]} << 32 | digits(0)[place],
                widen(static_cast<int32_t>(digits(2)[place]))};
      }
      add_globally(slot, sum);
    });
  }

 private:
  // After the three arrays of digits come the scales.
  __device__ __forceinline__ uint32_t* digits(uint32_t digit) {
    return shared_at<uint32_t>(job_.plan.table_offset) +
           digit * (job_.plan.slots << job_.plan.copy_bits);
  }

  __device__ __forceinline__ void add_globally(uint32_t slot, FixedSum sum) {
    auto* const words = reinterpret_cast<Word64*>(job_.fixed_sums + window_.result_index + slot);
    if (sum.low != 0 && atomicAdd(words, Word64{sum.low}) > ~sum.low) ++sum.high;
    if (sum.high != 0) atomicAdd(words + 1, Word64{sum.high});
  }
};

template <class Reader, class Table>
HISTOFW_KERNEL(add_weights, 1) {
  const uint32_t slots = job.plan.slots == 0 ? job.bins : job.plan.slots;
  fill_tables<Reader, Table>(job, job.plan.windows, slots, job.plan.shares);
}

HISTOFW_KERNEL(fixed_sums_to_doubles, 1) {
  const uint32_t at = whole_grid().rank;
  if (at >= job.bins) return;
  double& sum = static_cast<double*>(job.result)[at];
  sum = job.fixed_sums[at].added_to(job.add ? sum : 0, job.scales[at]);
}

template <class Table>
Kernel kernel_with(const Plan& plan) {
  if (plan.input == Input::f32_even) return add_weights<TwoFloatArrays<false>, Table>;
  return add_weights<AnyArrays, Table>;
}

template <Method Kind>
Kernel sums_kernel(const Plan& plan) {
  if (plan.input == Input::values32) return add_weights<WeightedValues<uint32_t>, Sums<Kind>>;
  if (plan.input == Input::values64) return add_weights<WeightedValues<uint64_t>, Sums<Kind>>;
  return kernel_with<Sums<Kind>>(plan);
}

}  // namespace

Kernel weight_kernel(const Plan& plan) {
  if (plan.method == Method::sums) return sums_kernel<Method::sums>(plan);
  if (plan.method == Method::staged_sums) return sums_kernel<Method::staged_sums>(plan);
  if (plan.method == Method::part_sums) return add_weights<StagedValues, Sums<Method::part_sums>>;
  return plan.method == Method::scales ? kernel_with<Scales>(plan) : kernel_with<FixedSums>(plan);
}

Kernel fixed_sums_to_doubles_kernel() { return fixed_sums_to_doubles; }

}  // namespace histofw::hist::gpu
