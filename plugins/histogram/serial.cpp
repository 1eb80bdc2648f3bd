// The plain sequential loop that every speed-up is measured against.
//
// Each sample costs a load, an add and a store. When neighbouring samples share a bin, each add
// waits for the store before it, so constant data is its slowest input.
#include <histofw/histogram.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace {

using namespace histofw;

class Serial final : public IHistogramAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters&, Context&) override {
    shape_ = shape;
    counts_.resize(shape.bins());
  }

  void prepare(const Input& input, Context&) override { input_ = input; }

  void run(Context&) override {
    std::fill(counts_.begin(), counts_.end(), 0);
    with_sample_type(shape_.sample_type, [&]<class Sample>(Sample) {
      const auto from_value = static_cast<std::uint32_t>(shape_.from_value);
      const std::uint32_t bins = shape_.bins();
      std::uint64_t* counts = counts_.data();
      for (const Sample sample : input_.samples<Sample>()) {
        // Unsigned arithmetic wraps, so one comparison tests both ends of the range.
        const std::uint32_t bin = static_cast<std::uint32_t>(sample) - from_value;
        if (bin < bins) ++counts[bin];
      }
    });
  }

  void finalize(Output& output, Context&) override {
    std::copy(counts_.begin(), counts_.end(), output.counts.begin());
  }

 private:
  Shape shape_{};
  Input input_{};
  std::vector<std::uint64_t> counts_;
};

}  // namespace

HISTOFW_PLUGIN(Serial, {.name = "serial",
                        .summary = "The plain sequential CPU loop",
                        .placement = Placement::cpu})
