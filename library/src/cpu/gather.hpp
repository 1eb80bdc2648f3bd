// The samples of any array, a block at a time.
#pragma once

#include <array>

#include "../view.hpp"

namespace histofw::hist::cpu {

inline constexpr size_t block_length = 512;
template <class T>
using Block = std::array<T, block_length>;
using Gathered = std::array<std::byte, 8 * block_length>;

// At most block_length samples from `start` on, side by side. They are copied only if they are not.
const void* gather(const View& array, const void* start, size_t length, void* buffer);

// Asks memory for the samples a few blocks on. It is called for every 16 while they are counted,
// since the core would otherwise load only while it locates.
class Prefetcher {
 public:
  Prefetcher(const View& array, uint64_t row, uint64_t columns, uint64_t first)
      : step_(array.data == nullptr || array.steps.sample != 1 ? 0 : 16 * size_of(array.type)),
        next_(step_ == 0 ? reinterpret_cast<std::uintptr_t>(this)
                         : reinterpret_cast<std::uintptr_t>(array.at(row, columns, first)) +
                               2 * block_length * size_of(array.type)) {}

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

}  // namespace histofw::hist::cpu
