// Splitting samples among threads, and joining what they found.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <mutex>

#include "interruption.hpp"
#include "locator.hpp"

namespace histofw::hist::cpu {

// How many of `wanted` threads (0 is all the cores) pay for themselves, if each needs a table of
// `bins` cells of `cell_bytes`. Together their tables stay within 256 MiB.
int worthwhile_threads(int wanted, uint64_t samples, uint64_t bins = 0, uint64_t cell_bytes = 0);

// Calls task() on each of `threads` threads, this one among them, and waits for them all. No thread
// outlives the call, so a program may fork or unload the library at any other time.
void in_parallel(int threads, const std::function<void()>& task);

// Hands out a range in pieces to whichever thread asks next, so that faster ones get more.
class Pieces {
 public:
  Pieces(uint64_t first, uint64_t length, uint64_t piece)
      : next_(first), end_(first + length), piece_(piece) {}

  template <class Use>
  void claim_all(const Use& use) {
    for (uint64_t first = next_.fetch_add(piece_); first < end_; first = next_.fetch_add(piece_)) {
      use(first, std::min(piece_, end_ - first));
      if (Interruption::is_due()) return;
    }
  }

 private:
  std::atomic<uint64_t> next_;
  uint64_t end_;
  uint64_t piece_;
};

// Lets threads add their tables to one result at once, each in another stripe of it.
class Stripes {
 public:
  // Calls add(bin) for each bin. With no stripes the caller has the result to itself.
  template <class Add>
  static void for_each_bin(Stripes* stripes, uint64_t bins, const Add& add) {
    const uint64_t count = stripes == nullptr ? 1 : std::clamp<uint64_t>(bins / 1024, 1, most);
    const uint64_t first = stripes == nullptr ? 0 : 2 * stripes->arrivals_++;
    for (uint64_t step = 0; step < count; ++step) {
      const uint64_t stripe = (first + step) % count;
      std::unique_lock<std::mutex> lock;
      if (stripes != nullptr) lock = std::unique_lock(stripes->locks_[stripe]);
      const uint64_t end = bins * (stripe + 1) / count;
      for (uint64_t bin = bins * stripe / count; bin < end; ++bin) add(bin);
    }
  }

 private:
  static constexpr uint64_t most = 32;
  std::array<std::mutex, most> locks_;
  std::atomic<uint64_t> arrivals_ = 0;
};

// Feeds every sample to a worker from make(shares_rows), as worker.add(first, length, row,
// stripes), and ends each worker's part of a row with worker.finish(row, stripes). Threads take
// whole rows if there are enough, or else share each.
template <class Make>
void for_each_row(const Locator& locator, int wanted, uint64_t cell_bytes, const Make& make) {
  const Problem& problem = locator.problem;
  constexpr uint64_t piece = 1 << 18;
  const int in_all =
      worthwhile_threads(wanted, problem.rows * problem.length, locator.bins, cell_bytes);
  const int on_a_row = worthwhile_threads(in_all, problem.length, locator.bins, cell_bytes);
  const auto by_rows = static_cast<int>(std::min<uint64_t>(in_all, problem.rows));
  if (on_a_row <= by_rows &&
      (on_a_row < by_rows || by_rows == 1 || problem.rows / 4 >= 1U * in_all)) {
    Pieces rows(0, problem.rows, divide_up(piece / 4, problem.length));
    const uint64_t step = Interruption::current != nullptr ? piece : problem.length;
    return in_parallel(by_rows, [&] {
      auto worker = make(false);
      rows.claim_all([&](uint64_t first, uint64_t count) {
        for (uint64_t row = first; row < first + count; ++row) {
          for (uint64_t done = 0; done < problem.length; done += step) {
            if (done != 0 && Interruption::is_due()) return;
            worker.add(done, std::min(step, problem.length - done), row, nullptr);
          }
          worker.finish(row, nullptr);
        }
      });
    });
  }
  Stripes stripes;
  for (uint64_t row = 0; row < problem.rows && !Interruption::is_due(); ++row) {
    Pieces pieces(0, problem.length, piece);
    in_parallel(on_a_row, [&] {
      auto worker = make(true);
      pieces.claim_all(
          [&](uint64_t first, uint64_t length) { worker.add(first, length, row, &stripes); });
      worker.finish(row, &stripes);
    });
  }
}

}  // namespace histofw::hist::cpu
