#pragma once

#include <memory>

#include "launch.cuh"

namespace histofw {

// Host memory that kernels can read in place. Pageable memory stays pinned while this object lives.
class MappedInput {
 public:
  MappedInput() = default;
  MappedInput(std::span<const std::uint8_t> bytes, bool is_pinned) : bytes_(bytes) {
    if (is_pinned || bytes.empty()) return;
    check_cuda(cudaHostRegister(host_address(), bytes.size(),
                                cudaHostRegisterMapped | cudaHostRegisterPortable));
    registration_.reset(host_address());
  }

  // As the current device addresses it.
  std::span<const std::uint8_t> on_device() const {
    std::uint8_t* mapped = nullptr;
    if (!bytes_.empty()) check_cuda(cudaHostGetDevicePointer(&mapped, host_address(), 0));
    return {mapped, bytes_.size()};
  }

 private:
  struct Unregister {
    void operator()(void* address) const { cudaHostUnregister(address); }
  };

  // CUDA's functions take no const pointers, though they write nothing.
  void* host_address() const { return const_cast<std::uint8_t*>(bytes_.data()); }

  std::span<const std::uint8_t> bytes_;
  std::unique_ptr<void, Unregister> registration_;
};

}  // namespace histofw
