#pragma once

#include <stdexcept>

#include "types.hpp"

namespace histofw::hist {

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

inline bool is_aligned(Pointer array) {
  return reinterpret_cast<std::uintptr_t>(array.data) % size_of(array.type) == 0;
}

}  // namespace histofw::hist
