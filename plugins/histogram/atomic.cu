// Every thread adds its samples straight to one histogram in global memory.
//
// The L2 cache does the additions to one address one after another, so the most frequent value
// sets the time, and the memory's bandwidth goes unused.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include <algorithm>

#include "common/device_histogram.cuh"

namespace {

using namespace histofw;

template <class Sample>
__global__ void count_in_global(const Sample* samples, std::uint64_t length, Range range,
                                Count* counts) {
  const std::uint64_t threads = std::uint64_t{gridDim.x} * blockDim.x;
  for (std::uint64_t at = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; at < length;
       at += threads) {
    const std::uint32_t bin = range.bin_of(samples[at]);
    if (bin < range.bins) atomicAdd(&counts[bin], Count{1});
  }
}

class Atomic final : public DeviceHistogram {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    block_size_ = static_cast<unsigned>(parameters.integer("blockSize"));
    DeviceHistogram::initialize(shape, parameters, context);
  }

  void run(Context& context) override {
    counts_.zero(context.stream());
    // One sample a thread, as far as a grid can grow.
    const auto blocks = static_cast<unsigned>(
        std::clamp<std::uint64_t>(divide_up(shape_.length, block_size_), 1, INT32_MAX));
    with_sample_type(shape_.sample_type, [&](auto sample) {
      count_in_global<<<blocks, block_size_, 0, context.stream()>>>(
          samples<decltype(sample)>(), shape_.length, Range(shape_), counts_.data());
    });
  }

 private:
  unsigned block_size_ = 0;
};

}  // namespace

HISTOFW_PLUGIN(Atomic, {.name = "atomic",
                        .summary = "Atomic updates of one histogram in global memory",
                        .parameters = {block_size_parameter(256)}})
