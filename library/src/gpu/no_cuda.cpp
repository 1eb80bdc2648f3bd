// Stands in for launch.cpp in a build without CUDA.
#include <stdexcept>

#include "gpu.hpp"

namespace histofw::hist::gpu {
namespace {

[[noreturn]] void refuse() {
  throw std::runtime_error("histofw was built without CUDA; build it again with nvcc on the PATH");
}

}  // namespace

size_t scratch_bytes(const Problem&, const Options&) { refuse(); }
void run(const Problem&, void*, const Options&) { refuse(); }
Extremes find_extremes(Pointer, uint64_t, uint64_t, const Options&) { refuse(); }
void write_edges(const Rule&, Edges, CUstream_st*) { refuse(); }
uint64_t wait(CUstream_st*, const uint64_t*) { refuse(); }
int switch_device(int) { refuse(); }

}  // namespace histofw::hist::gpu
