#pragma once

#include <histofw/histogram.hpp>

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "../../../library/src/cpu/counter.hpp"
#include "library_problem.hpp"
#include "piece_queue.hpp"

namespace histofw {

// One of the library's counters for each of the host's threads, and their sum.
class HostCounter {
 public:
  // Uses fewer threads than `wanted` where they would not pay. `instructions` is simd's --isa.
  HostCounter(const Histogram::Shape& shape, int wanted, const std::string& instructions)
      : locator_(library_problem(shape)), counts_(shape.bins()) {
    const hist::cpu::CountBytes count_bytes = hist::cpu::choose_count_bytes(instructions);
    if (count_bytes == nullptr) {
      throw Unsupported("this CPU lacks " + (instructions == "avx512"
                                                 ? "AVX-512 with VBMI2, BITALG and GFNI"
                                                 : instructions));
    }
    const int threads = hist::cpu::worthwhile_threads(wanted, shape.length, shape.bins(), 4);
    for (int thread = 0; thread < threads; ++thread) {
      counters_.emplace_back(locator_, counts_.data(), threads > 1, count_bytes);
    }
  }

  int threads() const { return static_cast<int>(counters_.size()); }
  std::span<const std::uint64_t> counts() const { return counts_; }

  void start(std::span<const std::uint8_t> bytes) {
    locator_.problem.axes[0].samples = bytes.data();
    std::fill(counts_.begin(), counts_.end(), 0);
  }

  // Counts pieces until there are none left. They are short, so that the threads end together.
  void count(int thread, PieceQueue& queue) {
    constexpr std::size_t piece_bytes = 1 << 20;
    const auto* const first = static_cast<const std::uint8_t*>(locator_.problem.axes[0].samples);
    const std::size_t size = hist::size_of(locator_.problem.axes[0].type);
    for (auto piece = queue.claim(piece_bytes); !piece.empty(); piece = queue.claim(piece_bytes)) {
      counters_[thread].add((piece.data() - first) / size, piece.size() / size, 0, &stripes_);
    }
    counters_[thread].finish(0, &stripes_);
  }

 private:
  hist::cpu::Locator locator_;
  std::vector<std::uint64_t> counts_;
  std::vector<hist::cpu::Counter> counters_;
  hist::cpu::Stripes stripes_;
};

inline Parameter threads_parameter() {
  return Parameter::integer("threads", 0, 0, 1024, "Host threads; 0 is all the cores allowed");
}

inline int wanted_threads(const Parameters& parameters, const Context& context) {
  const auto threads = static_cast<int>(parameters.integer("threads"));
  return threads == 0 ? context.threads() : threads;
}

}  // namespace histofw
