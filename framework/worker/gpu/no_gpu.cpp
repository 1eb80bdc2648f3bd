// Takes the place of the .cu files in a build without CUDA.
#include "support/errors.hpp"
#include "worker/gpu/arrays.hpp"
#include "worker/gpu/gpu.hpp"

namespace histofw {

GpuRuntime& gpu_runtime() { throw GpuUnavailable("this histofw was built without a CUDA toolkit"); }

const GpuArrays& gpu_arrays() {
  throw GpuUnavailable("this histofw was built without a CUDA toolkit");
}

std::uint64_t begin_profiler_range(const std::string&) { return 0; }
void end_profiler_range(std::uint64_t) {}

}  // namespace histofw
