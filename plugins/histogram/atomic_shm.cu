// One copy of the input to the GPU, the shared-memory kernel, and one copy back.
//
// Counting in shared memory is faster than device memory can deliver samples, so the kernel runs
// at the device's read limit. The copy in prepare takes hundreds of times as long.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include "common/split_histogram.cuh"

namespace {

using namespace histofw;

class AtomicShm final : public SplitHistogram {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    SplitHistogram::initialize(shape, parameters, context);
    for_each_share(
        [](Share& share) { share.resident_input = DeviceBuffer<std::uint8_t>(share.bytes); });
  }

  void prepare(const Input& input, Context&) override {
    for_each_share([&](Share& share) {
      share.resident_input.upload(share.part_of(input.bytes), share.device.stream);
    });
  }

  void run(Context&) override {
    for_each_share([](Share& share) {
      share.counts.zero(share.device.stream);
      share.kernel.launch({share.resident_input.data(), share.bytes}, share.counts.data(),
                          share.device.stream);
    });
  }
};

}  // namespace

HISTOFW_PLUGIN(AtomicShm, {.name = "atomic_shm",
                           .summary = "Atomic updates of private copies in shared memory",
                           .multi_gpu = true,
                           .parameters = SharedKernel::parameters()})
