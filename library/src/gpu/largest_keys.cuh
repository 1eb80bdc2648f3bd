#pragma once

#include "weight_table.cuh"

namespace histofw::hist::gpu {

// Keeps each bin's largest key. Keys::of gives a weight's key, and Keys::result says where they go.
// A bin's key soon stops rising, so most weights need only a look at it.
template <class Keys>
class LargestKeys : public WeightTable {
  using Key = typename Keys::Key;

 public:
  using WeightTable::WeightTable;

  template <class Weight>
  __device__ __forceinline__ void add(const Items<uint32_t>& bins, const Items<Weight>& weights) {
    for_each_inside(bins, weights, [&](uint32_t slot, double weight) {
      if (is_shared()) {
        raise(table() + slot, Keys::of(job_, weight));
      } else {
        raise(result() + slot, Keys::of(job_, weight));
      }
    });
  }

  __device__ __forceinline__ void add_to_result() {
    for_each_slot([&](uint32_t slot) {
      if (table()[slot] != 0) atomicMax(result() + slot, table()[slot]);
    });
  }

 private:
  __device__ __forceinline__ Key* table() { return shared_at<Key>(job_.plan.table_offset); }
  __device__ __forceinline__ Key* result() { return Keys::result(job_) + window_.result_index; }
  __device__ __forceinline__ static void raise(Key* known, Key key) {
    if (*static_cast<volatile Key*>(known) < key) atomicMax(known, key);
  }
};

}  // namespace histofw::hist::gpu
