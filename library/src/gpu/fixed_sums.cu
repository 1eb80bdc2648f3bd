// Deterministic sums, in the two passes of fixed_point.hpp. A long input first gets one pass at a
// scale that is guessed from a few weights. If no weight needs rounding at that scale, the sums are
// exact, and so they are what the two passes would give.
#include "largest_keys.cuh"

namespace histofw::hist::gpu {
namespace {

// A scale, as the factors from a weight to its term and back.
class GuessedScale {
 public:
  // Both factors must be normal numbers.
  static constexpr uint32_t least = 64;

  __device__ __forceinline__ explicit GuessedScale(uint32_t scale)
      : up_(bits_as<double>(uint64_t{2108 - scale} << 52)),
        down_(bits_as<double>(uint64_t{scale - 62} << 52)) {}

  __device__ __forceinline__ int64_t term_of(double weight) {
    const double scaled = weight * up_;
    const int64_t term = __double2ll_rn(scaled);
    is_exact &= fabs(scaled) < 0x1p63 && static_cast<double>(term) * down_ == weight;
    return term;
  }

  bool is_exact = true;

 private:
  double up_;
  double down_;
};

// It leaves room for weights 16 times as large as any that it has seen.
HISTOFW_KERNEL(guess_scale, 1) {
  __shared__ uint32_t largest;
  const uint32_t gap = job.length / block_size;
  const void* const start = job.weights.data;
  const uint64_t at =
      (threadIdx.x * gap + threadIdx.x * 0x9E3779B1U % gap) * job.weights.steps.sample;
  const double weight = job.weights.type == Type::f32 ? static_cast<const float*>(start)[at]
                                                      : static_cast<const double*>(start)[at];
  if (threadIdx.x == 0) largest = GuessedScale::least;
  __syncthreads();
  atomicMax(&largest, scale_of(weight) + 4);
  __syncthreads();
  GuessedScale scale(lesser(largest, not_finite_scale - 1));
  scale.term_of(weight);
  const bool may_work = __syncthreads_and(scale.is_exact) && largest < not_finite_scale;
  if (threadIdx.x == 0) *job.attempt = {!may_work, may_work ? largest : 0};
}

struct ScaleKeys {
  using Key = uint32_t;
  __device__ static Key of(const Job&, double weight) { return scale_of(weight); }
  __device__ static Key* result(const Job& job) { return job.scales; }
};

class Scales : public LargestKeys<ScaleKeys> {
 public:
  // A failed attempt has left its sums behind.
  __device__ __forceinline__ Scales(const Job& job, Window window) : LargestKeys(job, window) {
    if (job.attempt == nullptr) return;
#pragma unroll 1
    for (uint32_t at = whole_grid().rank; at < job.bins; at += whole_grid().size)
      job.fixed_sums[at] = {};
  }
};

// A sum in shared memory has three 32-bit digits, since only those have atomics that never retry.
// The thread that makes a digit wrap passes the carry on.
template <bool IsGuessed>
class FixedSums : public WeightTable {
 public:
  __device__ __forceinline__ FixedSums(const Job& job, Window window)
      : WeightTable(job, window), guessed_(IsGuessed ? job.attempt->scale : GuessedScale::least) {
    if (IsGuessed) return;
    __syncthreads();
    for_each_slot([&](uint32_t slot) { digits(3)[slot] = job.scales[window.result_index + slot]; });
  }

  template <class Weight>
  __device__ __forceinline__ void add(const Items<uint32_t>& bins, const Items<Weight>& weights) {
    for_each_inside(bins, weights, [&](uint32_t slot, double weight) {
      const int64_t term = IsGuessed ? guessed_.term_of(weight) : to_fixed(weight, scale_at(slot));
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
    if (IsGuessed && !guessed_.is_exact) job_.attempt->has_failed = 1;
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

  __device__ __forceinline__ uint32_t scale_at(uint32_t slot) {
    return is_shared() ? digits(3)[slot] : job_.scales[window_.result_index + slot];
  }

  __device__ __forceinline__ void add_globally(uint32_t slot, FixedSum sum) {
    auto* const words = reinterpret_cast<Word64*>(job_.fixed_sums + window_.result_index + slot);
    if (sum.low != 0 && atomicAdd(words, Word64{sum.low}) > ~sum.low) ++sum.high;
    if (sum.high != 0) atomicAdd(words + 1, Word64{sum.high});
  }

  GuessedScale guessed_;
};

HISTOFW_KERNEL(fixed_sums_to_doubles, 1) {
  const uint32_t at = whole_grid().rank;
  if (at >= job.bins) return;
  const bool is_guessed = job.attempt != nullptr && job.attempt->has_failed == 0;
  double& sum = static_cast<double*>(job.result)[at];
  sum = job.fixed_sums[at].added_to(job.add ? sum : 0,
                                    is_guessed ? job.attempt->scale : job.scales[at]);
}

}  // namespace

Kernel fixed_sums_kernel(const Plan& plan) {
  switch (plan.method) {
    case Method::guess_scale:
      return guess_scale;
    case Method::guessed_sums:
      return kernel_for_floats_or_values<FixedSums<true>>(plan);
    case Method::scales:
      return kernel_for_floats<Scales>(plan);
    case Method::fixed_sums:
      return kernel_for_floats<FixedSums<false>>(plan);
    default:
      return fixed_sums_to_doubles;
  }
}

}  // namespace histofw::hist::gpu
