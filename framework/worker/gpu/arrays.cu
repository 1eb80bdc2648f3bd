#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include <cstring>

#include "support/parallel.hpp"
#include "worker/gpu/arrays.hpp"
#include "worker/gpu/card.cuh"

namespace histofw::gpu {
namespace {

// Python's arrays are aligned, and hold plain numbers.
struct DeviceColumn {
  explicit DeviceColumn(const Column& column)
      : first(column.first), size(static_cast<int>(column.field.size)), kind(column.field.kind) {}

  template <class T>
  __device__ T as(std::uint64_t at) const {
    return reinterpret_cast<const T*>(first)[at];
  }

  __device__ double operator[](std::uint64_t at) const {
    if (size == 4) return as<float>(at);
    if (size == 8) return as<double>(at);
    if (kind == detail::bf16_kind) return __bfloat162float(as<__nv_bfloat16>(at));
    if (size == 2) return __half2float(as<__half>(at));
    return kind == detail::e4m3_kind ? static_cast<float>(as<__nv_fp8_e4m3>(at))
                                     : static_cast<float>(as<__nv_fp8_e5m2>(at));
  }

  __device__ std::uint64_t bits(std::uint64_t at) const {
    if (size == 4) return as<std::uint32_t>(at);
    if (size == 8) return as<std::uint64_t>(at);
    return size == 2 ? as<std::uint16_t>(at) : as<std::uint8_t>(at);
  }

  const std::uint8_t* first;
  int size;
  char kind;
};

struct Pick {
  __device__ double operator()(std::uint64_t index, std::uint64_t, std::uint64_t) const {
    return values[positions[index]];
  }
  DeviceColumn values;
  const std::uint64_t* positions;
};

struct Sums {
  __device__ BlockSums operator()(std::uint64_t, std::uint64_t begin, std::uint64_t end) const {
    return sums_in(values, begin, end, none);
  }
  DeviceColumn values;
  double none;
};

struct Shifted {
  __device__ BlockShift operator()(std::uint64_t, std::uint64_t begin, std::uint64_t end) const {
    return shift_in(right, first, second, begin, end, share);
  }
  DeviceColumn right;
  DeviceColumn first;
  DeviceColumn second;
  double share;
};

struct Compared {
  __device__ Differences operator()(std::uint64_t block, std::uint64_t begin,
                                    std::uint64_t end) const {
    const Allowed own = allowed[block];
    return differences_in(actual, expected, begin, end, reading, own);
  }
  DeviceColumn actual;
  DeviceColumn expected;
  Reading reading;
  const Allowed* allowed;
};

// A thread takes a whole block. Its loads are not coalesced, but L1 keeps each line for the next.
template <class Task, class Result>
__global__ void block_kernel(Task task, std::uint64_t count, std::uint64_t length,
                             Result* results) {
  const std::uint64_t block = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::uint64_t begin = block * length;
  if (begin < count)
    results[block] = task(block, begin, begin + length < count ? begin + length : count);
}

template <class Result, class Task>
std::vector<Result> for_each_block(std::uint64_t count, std::uint64_t length, const Task& task) {
  constexpr unsigned threads = 64;
  std::vector<Result> results((count + length - 1) / length);
  if (results.empty()) return results;
  DeviceBuffer<Result> found(results.size());
  block_kernel<<<static_cast<unsigned>((results.size() + threads - 1) / threads), threads>>>(
      task, count, length, found.data());
  check_cuda(cudaGetLastError());
  check_cuda(cudaMemcpy(results.data(), found.data(), results.size() * sizeof(Result),
                        cudaMemcpyDeviceToHost));
  return results;
}

class CudaArrays final : public GpuArrays {
  void copy(void* target, const void* source, std::size_t bytes) const override {
    copy_on(nullptr, target, source, bytes);
    check_cuda(cudaStreamSynchronize(nullptr));
  }

  void copy_on(cudaStream_t stream, void* target, const void* source,
               std::size_t bytes) const override {
    if (bytes > 0) check_cuda(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, stream));
  }

  std::uint64_t checksum(std::span<const std::uint8_t> bytes) const override {
    return checksum_on_device(bytes.data(), bytes.size());
  }

  template <class T>
  DeviceBuffer<T> uploaded(const std::vector<T>& values) const {
    DeviceBuffer<T> buffer(values.size());
    copy(buffer.data(), values.data(), values.size() * sizeof(T));
    return buffer;
  }

  std::vector<double> pick(const Column& values,
                           const std::vector<std::uint64_t>& positions) const override {
    return for_each_block<double>(positions.size(), 1,
                                  Pick{DeviceColumn(values), uploaded(positions).data()});
  }

  std::vector<BlockSums> sums(const Column& values, double none) const override {
    return for_each_block<BlockSums>(values.count, values.block_length,
                                     Sums{DeviceColumn(values), none});
  }

  void shifts(const Column& right, const Column& first, const Column& second, double share,
              std::span<BlockShift> found) const override {
    const std::vector<BlockShift> all = for_each_block<BlockShift>(
        right.count, right.block_length,
        Shifted{DeviceColumn(right), DeviceColumn(first), DeviceColumn(second), share});
    std::copy(all.begin(), all.end(), found.begin());
  }

  Differences differences(const Column& actual, const Column& expected, const Reading& reading,
                          const std::function<Allowed(std::size_t)>& allowed) const override {
    std::vector<Allowed> each(actual.blocks());
    for_each_piece(each.size(), 4096, [&](std::uint64_t begin, std::uint64_t end) {
      for (; begin < end; ++begin) each[begin] = allowed(begin);
    });
    const std::vector<Differences> blocks = for_each_block<Differences>(
        actual.count, actual.block_length,
        Compared{DeviceColumn(actual), DeviceColumn(expected), reading, uploaded(each).data()});
    Differences all;
    for (const Differences& block : blocks) all.append(block);
    return all;
  }

  std::optional<GpuAllocation> allocation_of(const void* address) const override {
    static const auto get_attributes = HISTOFW_DRIVER(cuPointerGetAttributes);
    CUpointer_attribute names[] = {CU_POINTER_ATTRIBUTE_BUFFER_ID,
                                   CU_POINTER_ATTRIBUTE_RANGE_START_ADDR};
    GpuAllocation found{};
    void* targets[] = {&found.id, &found.start};
    const CUresult result =
        get_attributes(2, names, targets, reinterpret_cast<CUdeviceptr>(address));
    return result == CUDA_SUCCESS && found.start ? std::optional(found) : std::nullopt;
  }

  std::optional<GpuTicket> ticket_for(const GpuAllocation& allocation) const override {
    cudaIpcMemHandle_t handle;
    if (has_failed(cudaIpcGetMemHandle(&handle, allocation.start))) return std::nullopt;
    GpuTicket ticket;
    static_assert(sizeof ticket == sizeof handle);
    std::memcpy(ticket.data(), &handle, sizeof handle);
    return ticket;
  }

  std::optional<BorrowedGpuMemory> borrow(const GpuTicket& ticket) const override {
    cudaIpcMemHandle_t handle;
    std::memcpy(&handle, ticket.data(), sizeof handle);
    void* address = nullptr;
    if (has_failed(cudaIpcOpenMemHandle(&address, handle, cudaIpcMemLazyEnablePeerAccess)))
      return std::nullopt;
    const std::shared_ptr<const std::uint8_t> start(
        static_cast<std::uint8_t*>(address),
        [](std::uint8_t* opened) { has_failed(cudaIpcCloseMemHandle(opened)); });
    const auto first = reinterpret_cast<CUdeviceptr>(address);
    CUdeviceptr base = 0;
    std::size_t bytes = 0;
    if (HISTOFW_DRIVER(cuMemGetAddressRange_v2)(&base, &bytes, first) != CUDA_SUCCESS)
      return std::nullopt;
    return BorrowedGpuMemory{start, static_cast<std::size_t>(base + bytes - first)};
  }

  // Also clears the error, which a later call would take for its own.
  static bool has_failed(cudaError_t error) {
    if (error != cudaSuccess) cudaGetLastError();
    return error != cudaSuccess;
  }
};

}  // namespace
}  // namespace histofw::gpu

const histofw::GpuArrays& histofw::gpu_arrays() {
  gpu_runtime();
  static const gpu::CudaArrays arrays{};
  return arrays;
}
