#pragma once

#include <histofw/histogram.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "../common/piece_queue.hpp"
#include "count_bytes.hpp"

namespace histofw::cpu {

// A histogram for each of several threads, and their sum.
class HostCounter {
 public:
  // Uses fewer threads than `wanted` for a short input, or where their tables would take over
  // 256 MiB. `instructions` is for choose_count_bytes.
  HostCounter(const Histogram::Shape& shape, int wanted, const std::string& instructions);

  int threads() const { return static_cast<int>(tables_.size()); }

  // Empties that thread's histogram, then counts pieces until there are none left.
  void count(int thread, PieceQueue& queue);

  // The sum of all the histograms. It lasts until the next count().
  std::span<const std::uint64_t> sum(Context& context);

 private:
  Histogram::Shape shape_;
  CountBytes count_bytes_;
  std::size_t copies_;  // in each thread's table, for samples wider than a byte
  std::vector<std::vector<std::uint64_t>> tables_;
};

inline Parameter threads_parameter() {
  return Parameter::integer("threads", 0, 0, 1024, "Host threads; 0 is all the cores allowed");
}

inline int wanted_threads(const Parameters& parameters, const Context& context) {
  const auto threads = static_cast<int>(parameters.integer("threads"));
  return threads == 0 ? context.threads() : threads;
}

}  // namespace histofw::cpu
