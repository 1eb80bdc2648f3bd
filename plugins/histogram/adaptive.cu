// The GPU histogram for any sample type and any number of bins, with nothing to tune.
//
// It is the histogram library: library/src/gpu/plan.cpp picks a method. While the bins fit in
// shared memory, the device's read limit bounds it; beyond that, sorting the samples into parts
// that do.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include <algorithm>
#include <vector>

#include "../../library/src/gpu/gpu.hpp"
#include "common/library_problem.hpp"

namespace {

using namespace histofw;

class Adaptive final : public IHistogramAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context&) override {
    input_ = DeviceBuffer<std::uint8_t>(shape.bytes());
    problem_ = library_problem(shape);
    problem_.axes[0].samples = input_.data();
    options_.most_shared_bytes = static_cast<std::uint32_t>(parameters.integer("maxSharedMemory"));
    // Where they cannot overflow, the counters have 32 bits, as cub's do.
    options_.is_narrow = shape.length >> 32 == 0;
    narrow_counts_ = DeviceBuffer<std::uint32_t>(options_.is_narrow ? shape.bins() : 0);
    counts_ = DeviceBuffer<std::uint64_t>(options_.is_narrow ? 0 : shape.bins());
    on_host_.resize(narrow_counts_.size());
    scratch_ = DeviceBuffer<char>(hist::gpu::scratch_bytes(problem_, options_));
    options_.scratch = {scratch_.data(), scratch_.size()};
  }

  void prepare(const Input& input, Context& context) override {
    input_.upload(input.bytes, context.stream());
  }

  void run(Context& context) override {
    options_.stream = context.stream();
    void* const narrow = narrow_counts_.data();
    hist::gpu::run(problem_, options_.is_narrow ? narrow : counts_.data(), options_);
  }

  void finalize(Output& output, Context& context) override {
    if (!options_.is_narrow) return counts_.download(output.counts, context.stream());
    narrow_counts_.download(on_host_, context.stream());
    std::copy(on_host_.begin(), on_host_.end(), output.counts.begin());
  }

 private:
  hist::Problem problem_;
  hist::gpu::Options options_;
  DeviceBuffer<std::uint8_t> input_;
  DeviceBuffer<char> scratch_;
  DeviceBuffer<std::uint64_t> counts_;
  DeviceBuffer<std::uint32_t> narrow_counts_;
  std::vector<std::uint32_t> on_host_;
};

}  // namespace

HISTOFW_PLUGIN(Adaptive,
               {.name = "adaptive",
                .summary = "The fastest on the GPU: picks its method from the sizes and the device",
                .parameters = {
                    Parameter::integer("maxSharedMemory", 1 << 20, 64, 1 << 20,
                                       "Bytes that a block may use; 96k plans as for a V100")}})
