#pragma once

#include <histofw/histogram.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace histofw::test {

// A right byte histogram, for each test plugin to spoil in its own way.
class RightHistogram : public IHistogramAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters&, Context&) override {
    from_value = shape.from_value;
    counts.resize(shape.bins());
  }
  void prepare(const Input& given, Context&) override { input = given; }
  void run(Context&) override {
    std::fill(counts.begin(), counts.end(), 0);
    add_samples();
  }
  void finalize(Output& output, Context&) override {
    std::copy(counts.begin(), counts.end(), output.counts.begin());
  }

 protected:
  void add_samples() {
    for (const std::uint8_t sample : input.bytes) {
      const auto bin = static_cast<std::size_t>(sample - from_value);
      if (bin < counts.size()) ++counts[bin];
    }
  }

  std::int64_t from_value = 0;
  Input input{};
  std::vector<std::uint64_t> counts;
};

}  // namespace histofw::test
