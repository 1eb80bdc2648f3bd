// Takes a part of the load off L2's atomics, whose rate bounds sums in more bins than shared memory
// holds. The bins are cut into parts that do fit. A block has a few places for each part, and a
// float weight that finds one free is put aside there. Once half the parts are full, all the places
// go out together as a column of scratch memory. A second launch sums each part's row of those
// columns.
#pragma once

#include "readers.cuh"

namespace histofw::hist::gpu {

// Its shared memory starts as zeros. A key is 1 more than the bin within its part, so 0 is free.
class Stage {
 public:
  __device__ __forceinline__ explicit Stage(const Job& job)
      : job_(job), shape_(job.plan.staging), column_(blockIdx.x) {}

  // False if the bin's part is full. So sorted or skewed data hardly comes here.
  __device__ __forceinline__ bool put(uint32_t bin, double weight) {
    const uint32_t part = __umulhi(bin, shape_.reciprocal) >> Staging::reciprocal_bits;
    if (static_cast<volatile uint32_t*>(taken())[part] >= Staging::depth) return false;
    const uint32_t turn = atomicAdd(taken() + part, 1);
    if (turn >= Staging::depth) return false;
    if (turn + 1 == Staging::depth) is_due_ |= 2 * atomicAdd(full_parts(), 1) >= shape_.parts;
    const uint32_t place = part * Staging::depth + turn;
    keys()[place] = static_cast<uint16_t>(bin - part * shape_.part_bins + 1);
    weights()[place] = static_cast<float>(weight);
    return true;
  }

  // The whole block calls these two.
  __device__ __forceinline__ void end_tile() {
    if (!agree_if_due()) return;
    write_column();
    is_due_ = false;
    // Asked for now, the number is there when the next column is due.
    if (threadIdx.x == 0) column_ = gridDim.x + atomicAdd(static_cast<uint32_t*>(job_.scratch), 1);
    __syncthreads();
  }
  __device__ __forceinline__ void finish() {
    agree_if_due();
    write_column();
  }

 private:
  __device__ __forceinline__ float* weights() const {
    return shared_at<float>(job_.plan.table_offset);
  }
  __device__ __forceinline__ uint16_t* keys() const {
    return reinterpret_cast<uint16_t*>(weights() + shape_.places());
  }
  // A count for each part.
  __device__ __forceinline__ uint32_t* taken() const {
    return shared_at<uint32_t>(job_.plan.table_offset + shape_.column_bytes());
  }

  __device__ __forceinline__ uint32_t* full_parts() const { return taken() + shape_.parts; }
  __device__ __forceinline__ uint32_t* shared_column() const { return full_parts() + 1; }

  __device__ __forceinline__ bool agree_if_due() {
    if (threadIdx.x == 0) *shared_column() = column_;
    return __syncthreads_or(is_due_);
  }

  __device__ __forceinline__ void write_column() {
    const uint32_t column = *shared_column();
    const auto move = [&](void* from, uint32_t item_bytes, uint64_t offset) {
      auto* const to = reinterpret_cast<uint4*>(static_cast<char*>(job_.scratch) + offset);
      const uint32_t each = Staging::depth * item_bytes / 16;
#pragma unroll 1
      for (uint32_t at = threadIdx.x; at < shape_.parts * each; at += block_size) {
        uint4& vector = static_cast<uint4*>(from)[at];
        __stcs(to + (at / each * shape_.columns + column) * each + at % each, vector);
        vector = {};
      }
    };
    move(keys(), sizeof(uint16_t), Staging::keys_offset);
    move(weights(), sizeof(float), shape_.weights_offset());
    if (threadIdx.x <= shape_.parts) taken()[threadIdx.x] = 0;  // and full_parts()
  }

  const Job& job_;
  const Staging& shape_;
  uint32_t column_;
  bool is_due_ = false;
};

// The second launch's reader. Only the device knows how many columns the first one wrote.
class StagedValues : public WeightedValues<uint16_t> {
 public:
  __device__ __forceinline__ explicit StagedValues(const Job& job)
      : WeightedValues(job),
        length_((job.plan.staging.writers + *static_cast<const uint32_t*>(job.scratch)) *
                Staging::depth) {}

  template <class Table>
  __device__ __forceinline__ void read(uint64_t start, uint32_t, Share share, Table& table) {
    WeightedValues::read(start, length_, share, table);
  }

 private:
  uint32_t length_;
};

}  // namespace histofw::hist::gpu
