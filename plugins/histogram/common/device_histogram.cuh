#pragma once

#include "launch.cuh"

namespace histofw {

// The phases around `run` for an algorithm that works on one plain copy of the input on one device.
class DeviceHistogram : public IHistogramAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters&, Context&) override {
    shape_ = shape;
    input_ = DeviceBuffer<std::uint8_t>(shape.bytes());
    counts_ = DeviceBuffer<Count>(shape.bins());
  }

  void prepare(const Input& input, Context& context) override {
    input_.upload(input.bytes, context.stream());
  }

  void finalize(Output& output, Context& context) override {
    counts_.download(as_counts(output.counts), context.stream());
  }

 protected:
  template <class Sample>
  const Sample* samples() const {
    return reinterpret_cast<const Sample*>(input_.data());
  }

  Shape shape_{};
  DeviceBuffer<std::uint8_t> input_;
  DeviceBuffer<Count> counts_;
};

}  // namespace histofw
