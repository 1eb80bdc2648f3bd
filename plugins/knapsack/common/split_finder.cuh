// Finds where two rows on the GPU sum highest, for any number of parts in one launch.
#pragma once

#include <histofw/cuda.cuh>

#include <vector>

#include "halving.hpp"

namespace histofw {

// One block's work: the shares `first` to `last` of one part. The block fills in the rest.
template <class Cell>
struct Search {
  const Cell* left;
  const Cell* right;
  int capacity;
  int first;
  int last;
  int best_share;
  Cell best_profit;
};

constexpr int search_threads = 512;
constexpr int search_cells = 16 * search_threads;

template <class Cell>
__global__ void __launch_bounds__(search_threads) search_shares(Search<Cell>* searches) {
  __shared__ Search<Cell> search;
  __shared__ Cell profits[search_threads];
  __shared__ int shares[search_threads];
  const int thread = threadIdx.x;
  if (thread == 0) search = searches[blockIdx.x];
  __syncthreads();

  Cell best = -1;
  int share = 0;
#pragma unroll 4
  for (int at = search.first + thread; at <= search.last; at += search_threads) {
    const Cell profit = search.left[at] + search.right[search.capacity - at];
    if (profit > best) share = at;
    best = max(best, profit);
  }
  for (int half = search_threads / 2; half > 0; half /= 2) {
    if (thread >= half && thread < 2 * half) {
      profits[thread] = best;
      shares[thread] = share;
    }
    __syncthreads();
    if (thread < half && profits[thread + half] > best) {
      best = profits[thread + half];
      share = shares[thread + half];
    }
  }
  if (thread != 0) return;
  searches[blockIdx.x].best_share = share;
  searches[blockIdx.x].best_profit = best;
}

// The searches live in pinned memory, which spares a copy each way.
template <class Cell>
class SplitFinder {
 public:
  SplitFinder() = default;
  // For up to `parts` parts at a time, whose capacities add up to `capacity` at most.
  SplitFinder(std::size_t parts, std::size_t capacity)
      : searches_(parts + capacity / search_cells) {}

  // Queues a part, whose left half may get the shares `first` to `last`.
  void add(const Cell* left, const Cell* right, int capacity, int first, int last) {
    for (; first <= last; first += search_cells) {
      searches_.data()[count_++] = {
          left, right, capacity, first, std::min(last, first + search_cells - 1), 0, 0};
    }
    part_ends_.push_back(count_);
  }

  // The best share of each part queued, in order. Waits for the stream.
  std::vector<int> find(cudaStream_t stream) {
    search_shares<<<count_, search_threads, 0, stream>>>(searches_.data());
    check_cuda(cudaGetLastError());
    check_cuda(cudaStreamSynchronize(stream));
    std::vector<int> shares;
    Search<Cell>* begin = searches_.data();
    for (const unsigned part_end : part_ends_) {
      Search<Cell>* end = searches_.data() + part_end;
      shares.push_back(std::max_element(begin, end, [](const auto& one, const auto& other) {
                         return one.best_profit < other.best_profit;
                       })->best_share);
      begin = end;
    }
    count_ = 0;
    part_ends_.clear();
    return shares;
  }

 private:
  PinnedBuffer<Search<Cell>> searches_;
  unsigned count_ = 0;
  std::vector<unsigned> part_ends_;
};

}  // namespace histofw
