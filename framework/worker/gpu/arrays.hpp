// Arrays that Python has allocated on the current GPU: the check's loops over them, and handing one
// from a worker to the judge without a copy.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "problem/array_place.hpp"

struct CUstream_st;  // NOLINT(readability-identifier-naming): cudaStream_t points to this

namespace histofw {

// Names one cudaMalloc to another process.
using GpuTicket = std::array<char, 64>;

struct GpuAllocation {
  std::uint64_t id;  // no later allocation of this process has it
  std::uint8_t* start;
};

// Another process's allocation, for as long as this lives.
struct BorrowedGpuMemory {
  std::shared_ptr<const std::uint8_t> start;
  std::size_t bytes;
};

// Its copy() also takes a source on the host.
class GpuArrays : public ArrayPlace {
 public:
  // Does not wait.
  virtual void copy_on(CUstream_st* stream, void* target, const void* source,
                       std::size_t bytes) const = 0;

  // Each is empty where CUDA cannot hand the memory over.
  virtual std::optional<GpuAllocation> allocation_of(const void* address) const = 0;
  virtual std::optional<GpuTicket> ticket_for(const GpuAllocation& allocation) const = 0;
  virtual std::optional<BorrowedGpuMemory> borrow(const GpuTicket& ticket) const = 0;
};

// Throws GpuUnavailable.
const GpuArrays& gpu_arrays();

}  // namespace histofw
