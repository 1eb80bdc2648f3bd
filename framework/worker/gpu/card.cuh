// What the timer and the limits keep on one device for a process's whole life.
#pragma once

#include <histofw/cuda.cuh>

#include <cuda.h>
#include <dlfcn.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "worker/gpu/gpu.hpp"

namespace histofw::gpu {

// Words that the host and a kernel both see.
struct Signals {
  volatile unsigned gate_open;
  volatile unsigned gate_expired;
  volatile double mhz;
};

struct Card {
  // Makes the device current.
  explicit Card(int device);

  int id;
  int resident_blocks = 0;  // of the kernel that read_all launches
  bool has_persisting_cache;
  DeviceBuffer<uint4> flush_source;
  PinnedBuffer<Signals> signals;
  std::optional<GpuTimes> empty_run;  // what the events read with nothing between them
};

Card& card(int device);

inline __device__ std::uint64_t nanoseconds() {
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}

// The driver is not linked, so that the program also starts where there is none.
template <class Function>
Function from_driver(const char* name) {
  return reinterpret_cast<Function>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name));
}
#define HISTOFW_DRIVER(function) from_driver<decltype(&function)>(#function)

inline void check_driver(CUresult result, const std::string& failure) {
  if (result == CUDA_SUCCESS) return;
  const char* text = "an unknown error";
  HISTOFW_DRIVER(cuGetErrorString)(result, &text);
  throw std::runtime_error(failure + ": " + text);
}

// Reads every vector and keeps nothing. `waves` multiplies a grid that just fills the chip.
void read_all(const Card& card, const uint4* data, std::size_t count, cudaStream_t stream,
              int waves = 1);

std::unique_ptr<GpuTimer> make_timer(const std::vector<int>& devices);
std::uint64_t checksum_on_device(const std::uint8_t* bytes, std::size_t count);
std::unique_ptr<ArrayMemory> allocate(std::size_t bytes);
std::unique_ptr<ArrayMemory> allocate_shared(int device, std::size_t bytes);
std::unique_ptr<ArrayMemory> attach(int device, const MemoryHandle& handle);
std::unique_ptr<GpuHold> make_hold(int device);
double measure_limit(Limit limit, int device);

}  // namespace histofw::gpu
