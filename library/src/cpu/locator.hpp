// Finding bins with vector instructions, a block of samples at a time. Counting them is a loop of
// its own, because it cannot be done in vectors.
#pragma once

#include <array>
#include <vector>

#include "../edge_index.hpp"

namespace histofw::hist::cpu {

inline constexpr size_t block_length = 512;
template <class T>
using Block = std::array<T, block_length>;

class AxisLocator {
 public:
  // It prepares as much as `samples` samples will pay for.
  AxisLocator(const Rule& rule, uint64_t samples);
  AxisLocator(const AxisLocator&) = delete;
  AxisLocator& operator=(const AxisLocator&) = delete;

  // At most block_length of them. A sample with no bin gets the number of bins.
  void locate(const void* samples, size_t length, uint32_t* bins) const;

 private:
  Rule rule_;
  std::vector<double> edges_;
  std::vector<uint32_t> cells_;
  EdgeIndex<double> index_{};
};

class Locator {
 public:
  explicit Locator(const Problem& problem);

  // Of the samples or pairs from `first` on, likewise.
  void locate(uint64_t first, size_t length, uint32_t* bins) const;

  const Problem& problem;
  const AxisLocator x;

 private:
  const AxisLocator y_;
};

// Asks memory for the samples a few blocks on. It is called for every 16 while they are counted,
// since the core would otherwise load only while it locates.
class Prefetcher {
 public:
  Prefetcher(Pointer array, uint64_t first)
      : step_(array.data == nullptr ? 0 : 16 * size_of(array.type)),
        next_(step_ == 0 ? reinterpret_cast<std::uintptr_t>(this)
                         : reinterpret_cast<std::uintptr_t>(array.data) +
                               (first + 2 * block_length) * size_of(array.type)) {}

  void operator()() {
    // NOLINTBEGIN(performance-no-int-to-ptr): the address may lie past the array
    __builtin_prefetch(reinterpret_cast<const void*>(next_));
    if (step_ > 64) __builtin_prefetch(reinterpret_cast<const void*>(next_ + 64));
    // NOLINTEND(performance-no-int-to-ptr)
    next_ += step_;
  }

 private:
  std::uintptr_t step_;
  std::uintptr_t next_;
};

inline const void* element_at(Pointer array, uint64_t index) {
  return static_cast<const char*>(array.data) + index * size_of(array.type);
}

}  // namespace histofw::hist::cpu
