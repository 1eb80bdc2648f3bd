// Where an array's samples lie.
#pragma once

#include "types.hpp"

namespace histofw::hist {

// In elements. Rows come in groups of a problem's `columns`, as the channels of each image in a
// batch do. An array that is broadcast has a step of 0.
struct Steps {
  uint64_t sample = 1;
  uint64_t row = 0;  // from one group to the next
  uint64_t column = 0;

  template <class Index>
  constexpr uint64_t index(Index its_row, Index columns, Index its_sample) const {
    return its_row / columns * row + its_row % columns * column + its_sample * sample;
  }
};

struct View : Pointer {
  Steps steps{};

  const void* at(uint64_t row, uint64_t columns, uint64_t sample) const {
    return static_cast<const char*>(data) + steps.index(row, columns, sample) * size_of(type);
  }
};

}  // namespace histofw::hist
