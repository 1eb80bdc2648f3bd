// NVIDIA's cub::DeviceHistogram::HistogramEven after a plain cudaMemcpy: the peer, at its best.
//
// CUB is many times slower with 64-bit counters, so it gets 32-bit ones, and an input that could
// overflow them is cut into slices. Two less obvious settings help it too. From 2 GiB on it
// switches to slower 64-bit offsets, which `split` avoids. With integer levels it divides for each
// sample wider than a byte; with float levels it multiplies, which is exact for values within 2^24.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include <algorithm>
#include <cub/device/device_histogram.cuh>
#include <vector>

#include "common/launch.cuh"

namespace {

using namespace histofw;

// CUB indexes its blocks' private histograms with an int, which more bins than this can overflow.
constexpr std::uint32_t window_bins = 1 << 21;

class Cub final : public IHistogramAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    constexpr std::int32_t exact_in_float = 1 << 24;
    shape_ = shape;
    slice_length_ =
        parameters.boolean("split") ? (1 << 30) / shape.sample_bytes() : UINT32_MAX - 15;
    float_levels_ = parameters.choice("levels") == "float" && shape.sample_type != SampleType::u8 &&
                    shape.from_value > -exact_in_float && shape.to_value < exact_in_float;
    input_ = DeviceBuffer<std::uint8_t>(shape.bytes());
    counts_ = DeviceBuffer<unsigned>(divide_up(shape.length, slice_length_) * shape.bins());
    host_counts_.resize(counts_.size());
    scratch_ = DeviceBuffer<std::uint8_t>(call_cub(context.stream()));
  }

  void prepare(const Input& input, Context& context) override {
    input_.upload(input.bytes, context.stream());
  }

  void run(Context& context) override { call_cub(context.stream()); }

  void finalize(Output& output, Context& context) override {
    counts_.download(host_counts_, context.stream());
    std::fill(output.counts.begin(), output.counts.end(), 0);
    for (std::size_t first = 0; first < host_counts_.size(); first += shape_.bins()) {
      for (std::size_t bin = 0; bin < output.counts.size(); ++bin) {
        output.counts[bin] += host_counts_[first + bin];
      }
    }
  }

 private:
  // While there is no scratch memory, CUB only says how much it needs.
  std::size_t call_cub(cudaStream_t stream) {
    std::size_t needed = 0;
    for (std::uint64_t first = 0; first < shape_.length; first += slice_length_) {
      const auto length = static_cast<std::int64_t>(std::min(shape_.length - first, slice_length_));
      for (std::uint32_t bin = 0; bin < shape_.bins(); bin += window_bins) {
        const auto bins = static_cast<int>(std::min(shape_.bins() - bin, window_bins));
        const std::int64_t lower = std::int64_t{shape_.from_value} + bin;
        unsigned* counts = counts_.data() + first / slice_length_ * shape_.bins() + bin;
        std::size_t bytes = scratch_.size();
        with_sample_type(shape_.sample_type, [&](auto sample) {
          const auto* samples = reinterpret_cast<const decltype(sample)*>(input_.data()) + first;
          const auto count = [&](auto lower_level, auto upper_level) {
            check_cuda(cub::DeviceHistogram::HistogramEven(scratch_.data(), bytes, samples, counts,
                                                           bins + 1, lower_level, upper_level,
                                                           length, stream));
          };
          if constexpr (sizeof sample > 1) {
            if (float_levels_)
              return count(static_cast<float>(lower), static_cast<float>(lower + bins));
          }
          count(lower, lower + bins);
        });
        needed = std::max(needed, bytes);
      }
    }
    return needed;
  }

  Shape shape_{};
  std::uint64_t slice_length_ = 0;
  bool float_levels_ = false;
  DeviceBuffer<std::uint8_t> input_;
  DeviceBuffer<std::uint8_t> scratch_;
  DeviceBuffer<unsigned> counts_;  // one histogram for each slice
  std::vector<unsigned> host_counts_;
};

}  // namespace

HISTOFW_PLUGIN(Cub,
               {.name = "cub",
                .summary = "A plain cudaMemcpy, then NVIDIA's CUB: the peer",
                .parameters = {Parameter::boolean("split", true, "Call CUB once for each GiB"),
                               Parameter::choice("levels", "float", {"float", "integer"},
                                                 "Type of the bin edges, where float is exact")}})
