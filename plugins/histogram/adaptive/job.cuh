// What all of adaptive's kernels take, and how they zero the output without a launch of its own.
#pragma once

#include <cstdint>
#include <cuda/atomic>

#include "../common/for_each_sample.cuh"
#include "../common/launch.cuh"
#include "plan.hpp"

namespace histofw::adaptive {

struct Job {
  const void* samples;
  std::uint32_t length;
  Range range;
  std::uint32_t windows;
  std::uint32_t slots;
  std::uint32_t* counts;    // padded to a multiple of four
  std::uint32_t* arrivals;  // blocks that have zeroed their part, over all launches so far
  std::uint32_t all_arrived;
};

__device__ inline auto arrivals(const Job& job) {
  return cuda::atomic_ref<std::uint32_t, cuda::thread_scope_device>(*job.arrivals);
}

// The first half of a barrier across the grid, which a cooperative launch keeps resident. Also
// fills the block's shared memory with zeros, and waits for that.
__device__ inline void zero_counters(const Job& job, uint4* shared, std::uint32_t shared_vectors) {
  const Team grid = whole_grid();
  for (std::uint32_t at = grid.rank; 4 * at < job.range.bins; at += grid.size) {
    reinterpret_cast<uint4*>(job.counts)[at] = {};
  }
  for (std::uint32_t at = threadIdx.x; at < shared_vectors; at += block_size) shared[at] = {};
  __syncthreads();
  if (threadIdx.x == block_size - 1) arrivals(job).fetch_add(1, cuda::memory_order_release);
}

// The second half. A block that counts in between finds the wait long over.
__device__ inline void await_zeroed_output(const Job& job) {
  if (threadIdx.x == block_size - 1) {
    while (arrivals(job).load(cuda::memory_order_acquire) != job.all_arrived) {
    }
  }
  __syncthreads();
}

}  // namespace histofw::adaptive
