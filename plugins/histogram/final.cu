// The shared-memory kernel, reading host memory that is mapped into the GPU's address space.
//
// Nothing is copied: each load crosses PCIe when a thread asks for it, so the link bounds the
// kernel. Pageable input must be pinned first, which prepare pays for and release undoes.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include "common/split_histogram.cuh"

namespace {

using namespace histofw;

class Final final : public SplitHistogram {
 public:
  void prepare(const Input& input, Context&) override {
    input_ = input;
    if (!needs_pinning()) return;
    check(cudaHostRegister(host_address(), input.bytes.size(),
                           cudaHostRegisterMapped | cudaHostRegisterPortable));
  }

  void run(Context&) override {
    for_each_share([&](Share& share) {
      share.counts.zero(share.device.stream);
      if (share.bytes == 0) return;
      std::uint8_t* mapped = nullptr;
      check(cudaHostGetDevicePointer(&mapped, host_address(), 0));
      share.kernel.launch(share.part_of({mapped, input_.bytes.size()}), share.counts.data(),
                          share.device.stream);
    });
  }

  void release(Context&) override {
    if (needs_pinning()) check(cudaHostUnregister(host_address()));
  }

 private:
  bool needs_pinning() const { return !input_.pinned && !input_.bytes.empty(); }
  // CUDA's functions take no const pointers, though they write nothing.
  void* host_address() const { return const_cast<std::uint8_t*>(input_.bytes.data()); }

  Input input_{};
};

}  // namespace

HISTOFW_PLUGIN(Final, {.name = "final",
                       .summary = "The shared-memory kernel on mapped host memory",
                       .placement = Placement::streaming,
                       .multi_gpu = true,
                       .parameters = SharedKernel::parameters()})
