#include "gpu.hpp"

namespace histofw::hist {

size_t gpu_scratch_bytes(const Request& request) {
  return gpu::scratch_bytes(
      Problem::of(request, is_integer(request.weights.type) ? Content::counts : Content::sums));
}

void gpu_histogram(const Request& request, uint64_t* counts, CUstream_st* stream, Scratch scratch) {
  gpu::run(Problem::to_run(request, counts), counts, {stream, scratch});
}

void gpu_histogram(const Request& request, double* sums, CUstream_st* stream, Scratch scratch) {
  gpu::run(Problem::to_run(request, sums), sums, {stream, scratch});
}

}  // namespace histofw::hist
