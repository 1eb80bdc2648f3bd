// Uses all that release 1.0 adds for a GPU plugin.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include <algorithm>

using namespace histofw;

__global__ void count_byte(const std::uint8_t* bytes, Histogram::Shape shape,
                           std::uint64_t* counts) {
  const std::uint64_t at = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (at >= shape.length || bytes[at] < shape.from_value || bytes[at] > shape.to_value) return;
  atomicAdd(reinterpret_cast<unsigned long long*>(&counts[bytes[at] - shape.from_value]), 1ULL);
}

class Released final : public IAlgorithm<Histogram> {
  void initialize(const Shape& shape, const Parameters&, Context& context) override {
    if (shape.sample_type != SampleType::u8) throw Unsupported("only bytes");
    device_ = context.devices().front();
    check_cuda(cudaSetDevice(device_.id));
    shape_ = shape;
    staged_ = PinnedBuffer<std::uint8_t>(shape.length);
    bytes_ = DeviceBuffer<std::uint8_t>(shape.length);
    counts_ = DeviceBuffer<std::uint64_t>(shape.bins());
  }
  void prepare(const Input& input, Context&) override {
    std::copy(input.bytes.begin(), input.bytes.end(), staged_.data());
    bytes_.upload({staged_.data(), staged_.size()}, device_.stream);
  }
  void run(Context& context) override {
    counts_.zero(context.stream());
    count_byte<<<bytes_.size() / 256 + 1, 256, 0, context.stream()>>>(bytes_.data(), shape_,
                                                                      counts_.data());
  }
  void finalize(Output& output, Context& context) override {
    counts_.download(output.counts, context.stream());
  }

  Shape shape_{};
  Device device_{};
  PinnedBuffer<std::uint8_t> staged_;
  DeviceBuffer<std::uint8_t> bytes_;
  DeviceBuffer<std::uint64_t> counts_;
};

HISTOFW_PLUGIN(Released, {.name = "released_gpu", .placement = Placement::gpu})
