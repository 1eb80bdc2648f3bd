// Seeded random numbers that are the same on every machine and standard library.
#pragma once

#include <cstdint>
#include <type_traits>

namespace histofw {

// SplitMix64. Streams of one seed are independent, so threads can fill pieces in any order.
class Random {
 public:
  explicit Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(scramble(scramble(seed + step) + stream)) {}

  std::uint64_t next() { return scramble(state_ += step); }

  // For std::shuffle and the distributions of <random>.
  using result_type = std::uint64_t;  // NOLINT(readability-identifier-naming)
  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return UINT64_MAX; }
  result_type operator()() { return next(); }

  // 0 to bound - 1.
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64);
  }

  // Inclusive at both ends.
  std::int64_t between(std::int64_t low, std::int64_t high) {
    const auto first = static_cast<std::uint64_t>(low);
    const std::uint64_t count = static_cast<std::uint64_t>(high) - first + 1;  // 0 for all 2^64
    return static_cast<std::int64_t>(first + (count == 0 ? next() : below(count)));
  }
  // A real number, if either end is one.
  template <class Low, class High>
    requires std::is_floating_point_v<Low> || std::is_floating_point_v<High>
  double between(Low low, High high) {
    const double share = fraction();
    return (1 - share) * static_cast<double>(low) + share * static_cast<double>(high);
  }

  // At least 0 and below 1.
  double fraction() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;

  static std::uint64_t scramble(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  std::uint64_t state_;
};

}  // namespace histofw
