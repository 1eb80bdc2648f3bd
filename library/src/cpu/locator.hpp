// Finding bins with vector instructions, a block of samples at a time. Counting them is a loop of
// its own, because it cannot be done in vectors.
#pragma once

#include <deque>
#include <vector>

#include "../edge_index.hpp"
#include "../problem.hpp"
#include "gather.hpp"

namespace histofw::hist::cpu {

class AxisLocator {
 public:
  // It prepares as much as `samples` samples will pay for.
  AxisLocator(const Rule& rule, uint64_t samples);
  AxisLocator(const AxisLocator&) = delete;
  AxisLocator& operator=(const AxisLocator&) = delete;

  // At most block_length of them. A sample with no bin gets the rule's number of cells.
  void locate(const void* samples, size_t length, uint32_t* bins) const;

 private:
  void locate_inside(const void* samples, size_t length, uint32_t* bins) const;

  Rule rule_;
  std::vector<double> edges_;
  std::vector<uint32_t> cells_;
  EdgeIndex<double> index_{};
};

// Interleaved columns are read in one go, as one row of `period` times the length and the bins.
class Locator {
 public:
  explicit Locator(const Problem& given);

  // Of the row's samples from `first` on. One with no bin gets `bins`.
  void locate(uint64_t row, uint64_t first, size_t length, uint32_t* found) const;

  const AxisLocator& first_axis() const { return axes_.front(); }

  Prefetcher prefetcher(const View& array, uint64_t row, uint64_t first) const {
    return {array, row, problem.columns, first};
  }

  const uint64_t period;
  Problem problem;
  const uint32_t bins;  // of a row

 private:
  std::deque<AxisLocator> axes_;
  std::vector<uint32_t> first_bins_;  // of each column, and on for a block after the last
};

}  // namespace histofw::hist::cpu
