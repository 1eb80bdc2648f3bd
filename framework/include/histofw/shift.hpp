// The shift workload: add a constant to every byte, modulo 256.
#pragma once

#include <histofw/algorithm.hpp>
#include <histofw/plugin.hpp>

#include <cstdint>
#include <span>

namespace histofw {

struct Shift {
  static constexpr const char* workload = "shift";

  struct Shape {
    std::uint64_t length;  // in bytes; may be 0
    std::uint8_t shift_by;
  };

  struct Input {
    std::span<const std::uint8_t> bytes;
  };

  struct Output {
    std::span<std::uint8_t> bytes;  // no carry passes from one byte to the next
  };
};

class IShiftAlgorithm : public IAlgorithm<Shift> {};

}  // namespace histofw
