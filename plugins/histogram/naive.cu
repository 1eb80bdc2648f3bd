// One thread computes one bin, so nothing needs synchronising.
//
// Every thread reads the whole input, and 128 bins keep one multiprocessor of the chip busy. The
// speed is that of a single slow core.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include "common/device_histogram.cuh"

namespace {

using namespace histofw;

__global__ void count_own_bin(const std::uint8_t* samples, std::uint64_t length, Range range,
                              Count* counts) {
  const std::uint32_t bin = blockIdx.x * blockDim.x + threadIdx.x;
  if (bin >= range.bins) return;
  Count count = 0;
  for (std::uint64_t at = 0; at < length; ++at) count += range.bin_of(samples[at]) == bin;
  counts[bin] = count;
}

class Naive final : public DeviceHistogram {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    if (shape.sample_type != SampleType::u8) throw Unsupported("naive counts only u8 samples");
    block_size_ = static_cast<unsigned>(parameters.integer("blockSize"));
    DeviceHistogram::initialize(shape, parameters, context);
  }

  void run(Context& context) override {
    const auto blocks = static_cast<unsigned>(divide_up(shape_.bins(), block_size_));
    count_own_bin<<<blocks, block_size_, 0, context.stream()>>>(input_.data(), shape_.length,
                                                                Range(shape_), counts_.data());
  }

 private:
  unsigned block_size_ = 0;
};

}  // namespace

HISTOFW_PLUGIN(Naive, {.name = "naive",
                       .summary = "One thread a bin, with no synchronisation",
                       .parameters = {block_size_parameter(32)}})
