#include "worker/gpu/card.cuh"

namespace histofw::gpu {
namespace {

__device__ unsigned long long checksum_total;

__device__ unsigned long long mixed(unsigned long long value, std::size_t position) {
  value = (value ^ (value >> 31) ^ (position * 0x9e3779b97f4a7c15)) * 0xbf58476d1ce4e5b9;
  return value ^ (value >> 29);
}

__global__ void checksum_kernel(const std::uint8_t* bytes, std::size_t count) {
  const auto* words = reinterpret_cast<const unsigned long long*>(bytes);
  const std::size_t first = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  unsigned long long sum = first < count % 8 ? mixed(bytes[count - 1 - first], ~first) : 0;
  for (std::size_t at = first; at < count / 8; at += std::size_t{gridDim.x} * blockDim.x) {
    sum += mixed(words[at], at);
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_down_sync(~0U, sum, distance);
  if (threadIdx.x % 32 == 0) atomicAdd(&checksum_total, sum);
}

class DeviceMemory : public ArrayMemory {
 public:
  void write(std::size_t start, std::span<const std::uint8_t> bytes) override {
    if (!bytes.empty())
      finish(cudaMemcpy(address() + start, bytes.data(), bytes.size(), cudaMemcpyDefault));
  }
  void read(std::size_t start, std::span<std::uint8_t> bytes) const override {
    if (!bytes.empty())
      finish(cudaMemcpy(bytes.data(), address() + start, bytes.size(), cudaMemcpyDefault));
  }
  void fill(std::size_t start, std::size_t count, std::uint8_t pattern) override {
    finish(cudaMemset(address() + start, pattern, count));
  }
  std::uint64_t checksum(std::size_t start, std::size_t count) const override {
    return checksum_on_device(address() + start, count);
  }

 private:
  static void finish(cudaError_t started) {
    check_cuda(started);
    check_cuda(cudaStreamSynchronize(nullptr));
  }
};

class OwnMemory final : public DeviceMemory {
 public:
  explicit OwnMemory(std::size_t bytes) : buffer_(bytes) {}
  std::uint8_t* address() const override { return buffer_.data(); }

 private:
  DeviceBuffer<std::uint8_t> buffer_;
};

void check_sharing(CUresult result) { check_driver(result, "cannot share GPU memory"); }

// It travels as a file descriptor, which also reaches into a sandbox. A cudaIpcMemHandle_t does
// not.
class SharedMemory final : public DeviceMemory {
 public:
  explicit SharedMemory(int device) : location_{CU_MEM_LOCATION_TYPE_DEVICE, device} {
    check_cuda(cudaSetDevice(device));
    check_cuda(cudaFree(nullptr));
  }
  SharedMemory(const SharedMemory&) = delete;
  SharedMemory& operator=(const SharedMemory&) = delete;
  ~SharedMemory() override {
    if (address_ != 0) {
      HISTOFW_DRIVER(cuMemUnmap)(address_, bytes_);
      HISTOFW_DRIVER(cuMemAddressFree)(address_, bytes_);
    }
    if (allocation_ != 0) HISTOFW_DRIVER(cuMemRelease)(allocation_);
  }

  void create(std::size_t bytes) {
    CUmemAllocationProp kind{};
    kind.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    kind.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    kind.location = location_;
    std::size_t unit = 0;
    check_sharing(HISTOFW_DRIVER(cuMemGetAllocationGranularity)(
        &unit, &kind, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
    bytes_ = (bytes + unit - 1) / unit * unit;
    check_sharing(HISTOFW_DRIVER(cuMemCreate)(&allocation_, bytes_, &kind, 0));
    int descriptor = -1;
    check_sharing(HISTOFW_DRIVER(cuMemExportToShareableHandle)(&descriptor, allocation_,
                                                               kind.requestedHandleTypes, 0));
    file_.emplace(descriptor, "shared GPU memory");
    map();
  }

  void import(const MemoryHandle& handle) {
    bytes_ = handle.bytes;
    check_sharing(HISTOFW_DRIVER(cuMemImportFromShareableHandle)(
        &allocation_, reinterpret_cast<void*>(std::intptr_t{handle.descriptor}),
        CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR));
    map();
  }

  std::uint8_t* address() const override { return reinterpret_cast<std::uint8_t*>(address_); }
  MemoryHandle handle() const override { return {bytes_, file_ ? file_->descriptor() : -1}; }

 private:
  void map() {
    check_sharing(HISTOFW_DRIVER(cuMemAddressReserve)(&address_, bytes_, 0, 0, 0));
    check_sharing(HISTOFW_DRIVER(cuMemMap)(address_, bytes_, 0, allocation_, 0));
    const CUmemAccessDesc access{location_, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    check_sharing(HISTOFW_DRIVER(cuMemSetAccess)(address_, bytes_, &access, 1));
  }

  CUmemLocation location_;
  std::size_t bytes_ = 0;
  CUmemGenericAllocationHandle allocation_ = 0;
  CUdeviceptr address_ = 0;
  std::optional<File> file_;
};

}  // namespace

std::uint64_t checksum_on_device(const std::uint8_t* bytes, std::size_t count) {
  constexpr unsigned block_size = 256;
  const auto blocks =
      static_cast<unsigned>(std::min<std::size_t>(count / 8 / block_size + 1, 2048));
  unsigned long long total = 0;
  check_cuda(cudaMemcpyToSymbol(checksum_total, &total, sizeof total));
  checksum_kernel<<<blocks, block_size>>>(bytes, count);
  check_cuda(cudaGetLastError());
  check_cuda(cudaMemcpyFromSymbol(&total, checksum_total, sizeof total));
  return total;
}

std::unique_ptr<ArrayMemory> allocate(std::size_t bytes) {
  return std::make_unique<OwnMemory>(bytes);
}

std::unique_ptr<ArrayMemory> allocate_shared(int device, std::size_t bytes) {
  auto memory = std::make_unique<SharedMemory>(device);
  memory->create(bytes);
  return memory;
}

std::unique_ptr<ArrayMemory> attach(int device, const MemoryHandle& handle) {
  auto memory = std::make_unique<SharedMemory>(device);
  memory->import(handle);
  return memory;
}

}  // namespace histofw::gpu
