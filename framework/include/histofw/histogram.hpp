// The histogram workload: count how often each value of an inclusive range occurs.
#pragma once

#include <histofw/algorithm.hpp>
#include <histofw/plugin.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace histofw {

enum class SampleType { u8, u16, i32 };

// Calls function(std::uint8_t{}), function(std::uint16_t{}) or function(std::int32_t{}).
template <class Function>
decltype(auto) with_sample_type(SampleType type, Function&& function) {
  if (type == SampleType::u8) return function(std::uint8_t{});
  if (type == SampleType::u16) return function(std::uint16_t{});
  return function(std::int32_t{});
}

struct Histogram {
  static constexpr const char* workload = "histogram";

  // Samples outside from_value..to_value are ignored. The range may reach past the sample type's.
  struct Shape {
    SampleType sample_type;
    std::uint64_t length;  // in samples; may be 0
    std::int32_t from_value;
    std::int32_t to_value;

    // 1 to 2^24.
    std::uint32_t bins() const {
      return static_cast<std::uint32_t>(std::int64_t{to_value} - from_value + 1);
    }
    std::size_t sample_bytes() const {
      return with_sample_type(sample_type, [](auto sample) { return sizeof sample; });
    }
    std::uint64_t bytes() const { return length * sample_bytes(); }
  };

  struct Input {
    std::span<const std::uint8_t> bytes;  // aligned to the size of one sample, and no further
    bool pinned;                          // already page-locked and mapped; leave it so

    template <class Sample>
    std::span<const Sample> samples() const {
      return {reinterpret_cast<const Sample*>(bytes.data()), bytes.size() / sizeof(Sample)};
    }
  };

  struct Output {
    std::span<std::uint64_t> counts;  // counts[i] is for the value from_value + i
  };
};

class IHistogramAlgorithm : public IAlgorithm<Histogram> {};

}  // namespace histofw
