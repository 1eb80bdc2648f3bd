// The shared-memory kernel, reading host memory that is mapped into the GPU's address space.
//
// Nothing is copied: each load crosses PCIe when a thread asks for it, so the link bounds the
// kernel. Pageable input must be pinned first, which prepare pays for and release undoes.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include "common/mapped_input.cuh"
#include "common/split_histogram.cuh"

namespace {

using namespace histofw;

class Final final : public SplitHistogram {
 public:
  void prepare(const Input& input, Context&) override { input_ = {input.bytes, input.pinned}; }

  void run(Context&) override {
    for_each_share([&](Share& share) {
      share.counts.zero(share.device.stream);
      share.kernel.launch(share.part_of(input_.on_device()), share.counts.data(),
                          share.device.stream);
    });
  }

  void release(Context&) override { input_ = {}; }

 private:
  MappedInput input_;
};

}  // namespace

HISTOFW_PLUGIN(Final, {.name = "final",
                       .summary = "The shared-memory kernel on mapped host memory",
                       .placement = Placement::streaming,
                       .multi_gpu = true,
                       .parameters = SharedKernel::parameters()})
