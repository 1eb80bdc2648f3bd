// The GPU histogram for any sample type and any number of bins, with nothing to tune.
//
// adaptive/plan.hpp picks a method and adaptive/kernels.cuh has them. While the bins fit in shared
// memory, the device's read limit bounds it; beyond that, the rate of atomic operations in L2.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include <optional>

#include "adaptive/counter.cuh"

namespace {

using namespace histofw;

class Adaptive final : public IHistogramAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context&) override {
    input_ = DeviceBuffer<std::uint8_t>(shape.bytes());
    counter_.emplace(shape, static_cast<std::uint32_t>(parameters.integer("maxSharedMemory")));
  }

  void prepare(const Input& input, Context& context) override {
    input_.upload(input.bytes, context.stream());
  }

  void run(Context& context) override { counter_->count(input_.data(), context.stream()); }

  void finalize(Output& output, Context& context) override {
    counter_->download(output.counts, context.stream());
  }

 private:
  DeviceBuffer<std::uint8_t> input_;
  std::optional<adaptive::Counter> counter_;
};

}  // namespace

HISTOFW_PLUGIN(Adaptive,
               {.name = "adaptive",
                .summary = "The fastest on the GPU: picks its method from the sizes and the device",
                .parameters = {
                    Parameter::integer("maxSharedMemory", 1 << 20, 64, 1 << 20,
                                       "Bytes that a block may use; 96k plans as for a V100")}})
