// Launches on a made-up card that refuses cooperative ones, as a share of a card under MPS can.
// This file takes the place of the CUDA runtime and of the kernels.
#include <cuda_runtime_api.h>

#include <vector>

#include "../src/gpu/gpu.hpp"
#include "../src/gpu/job.hpp"
#include "check.hpp"

using namespace histofw::hist;
using namespace histofw::hist::gpu;
using namespace histofw::hist::test;

namespace {

cudaError_t cooperative_answer = cudaSuccess;
std::vector<Job> launched;
size_t zeroed_bytes = 0;

}  // namespace

namespace histofw::hist::gpu {

Kernel table_kernel(const Plan&) { return nullptr; }
Kernel row_kernel(const Plan&) { return nullptr; }
Kernel sparse_kernel(const Plan&) { return nullptr; }
Kernel column_kernel(const Plan&) { return nullptr; }
Kernel byte_table_kernel(const Plan&) { return nullptr; }
Kernel sums_kernel(const Plan&) { return nullptr; }
Kernel fixed_sums_kernel(const Plan&) { return nullptr; }
Kernel extremes_kernel(const Plan&) { return nullptr; }
Kernel range_kernel() { return nullptr; }
Kernel edges_kernel() { return nullptr; }

}  // namespace histofw::hist::gpu

cudaError_t cudaLaunchKernel(const void*, dim3, dim3, void** arguments, size_t, cudaStream_t) {
  launched.push_back(*static_cast<const Job*>(arguments[0]));
  return cudaSuccess;
}
cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                                        size_t bytes, cudaStream_t stream) {
  if (cooperative_answer != cudaSuccess) return cooperative_answer;
  return cudaLaunchKernel(kernel, grid, block, arguments, bytes, stream);
}
cudaError_t cudaMemsetAsync(void*, int, size_t bytes, cudaStream_t) {
  if (launched.empty()) zeroed_bytes += bytes;
  return cudaSuccess;
}
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr which, int) {
  *value = 232448;
  if (which == cudaDevAttrMultiProcessorCount) *value = 132;
  if (which == cudaDevAttrMaxThreadsPerMultiProcessor) *value = 2048;
  return cudaSuccess;
}
cudaError_t cudaFuncGetAttributes(cudaFuncAttributes*, const void*) { return cudaSuccess; }
cudaError_t cudaFuncSetAttribute(const void*, cudaFuncAttribute, int) { return cudaSuccess; }
cudaError_t cudaGetDevice(int*) { return cudaSuccess; }
cudaError_t cudaSetDevice(int) { return cudaSuccess; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t) { return "refused"; }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, cudaMemcpyKind, cudaStream_t) {
  return cudaSuccess;
}

namespace {

// The one launch that counts many samples. No pointer is followed.
Job launch_for(size_t bins, cudaError_t answer) {
  alignas(256) static char memory[256];
  cooperative_answer = answer;
  launched.clear();
  zeroed_bytes = 0;
  const Problem problem{.axes = {Rule::of_values({nullptr, Type::i32}, bins, 0)},
                        .length = 1 << 28};
  run(problem, memory, {.scratch = {memory, 256 << 20}});
  expect(launched.size() == 1, "one launch");
  return launched.at(0);
}

// Columns of any size are cut into launches whose indices fit 32 bits, and no sample is left out.
void launches_cover_interleaved_rows() {
  alignas(256) static char memory[256];
  for (const auto& [groups, columns, length, bins] : {std::array<uint64_t, 4>{1, 3, 5UL << 30, 256},
                                                      {7, 512, 1 << 21, 100},
                                                      {2, 3 << 20, 50, 1024}}) {
    Problem problem{.axes = {Rule::of_values({nullptr, Type::i32}, bins, 0)},
                    .length = length,
                    .rows = groups * columns,
                    .columns = columns};
    problem.axes[0].steps = {columns, columns * length, 1};
    launched.clear();
    run(problem, memory, {});
    uint64_t samples = 0;
    for (const Job& job : launched) {
      samples += job.all_length;
      expect(job.all_length <= samples_per_launch && job.all_bins <= samples_per_launch,
             "a launch");
    }
    expect(samples == problem.rows * length, "all the samples");
  }
}

}  // namespace

int main() try {
  launches_cover_interleaved_rows();
  for (const size_t bins : {1000, 1 << 21}) {
    const Job usual = launch_for(bins, cudaSuccess);
    expect(usual.is_cooperative && usual.words_to_zero == 2 * bins && zeroed_bytes == 0,
           "the kernel zeroes the result");
    expect((usual.plan.round_tiles != 0) == (bins > 1000), "many bins are sorted");
    for (const cudaError_t refusal : {cudaErrorCooperativeLaunchTooLarge, cudaErrorNotSupported}) {
      const Job plain = launch_for(bins, refusal);
      expect(!plain.is_cooperative && plain.words_to_zero == 0 && plain.plan.round_tiles == 0,
             "no block waits for another");
      expect(zeroed_bytes == 8 * bins, "the result is zeroed first");
    }
  }
  try {
    launch_for(1000, cudaErrorIllegalAddress);
    expect(false, "any other error is passed on");
  } catch (const std::runtime_error&) {
    expect(launched.empty(), "nothing is launched after any other error");
  }
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
