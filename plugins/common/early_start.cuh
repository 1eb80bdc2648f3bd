// On Hopper and later cards, a kernel can start while the one before it still runs. That hides a
// few microseconds of each launch.
#pragma once

#include <histofw/cuda.cuh>

namespace histofw {

// A kernel calls this before it touches what the launch before it writes or reads. That memory is
// not read-only for it then, so it may not use __ldg there.
__device__ __forceinline__ void await_earlier_launch() {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
}

// Launches kernels of one source file that call await_earlier_launch.
class EarlyStart {
 public:
  EarlyStart() = default;

  // Code that was built for an older card does not wait, so it must start in the usual way.
  template <class Kernel>
  explicit EarlyStart(Kernel* one_of_them) {
    cudaFuncAttributes kernel{};
    check_cuda(cudaFuncGetAttributes(&kernel, one_of_them));
    if (kernel.ptxVersion < 90) return;
    attribute_.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    attribute_.val.programmaticStreamSerializationAllowed = 1;
  }

  template <class Kernel, class... Arguments>
  void launch(Kernel* kernel, unsigned blocks, unsigned threads, std::size_t shared_bytes,
              cudaStream_t stream, const Arguments&... arguments) {
    const cudaLaunchConfig_t config{dim3(blocks), dim3(threads), shared_bytes,
                                    stream,       &attribute_,   1};
    check_cuda(cudaLaunchKernelEx(&config, kernel, arguments...));
  }

 private:
  cudaLaunchAttribute attribute_{};  // ignored while it is zero
};

}  // namespace histofw
