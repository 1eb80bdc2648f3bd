// All that a judge and a worker need from CUDA. Only the .cu files beside this one include its
// headers.
#pragma once

#include <histofw/context.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "support/limit.hpp"
#include "worker/array_memory.hpp"

namespace histofw {

struct GpuCard {
  std::string name;
  std::string architecture;  // such as "sm_90"
  std::uint64_t memory_bytes = 0;
  std::uint64_t cache_bytes = 0;
  double rated_mhz = 0;
  bool is_exclusive = false;  // only one process at a time can use it
};

struct DeviceState {
  std::uint64_t free_bytes = 0;
  std::string settings;  // those that a plugin can change for its whole process
};

// What the GPU saw of one run. Both times are less what the events themselves take.
struct GpuTimes {
  double stream_ms = 0;  // on the context's streams
  double beyond_ms = 0;  // that other streams went on afterwards; 0 if the driver cannot tell
  bool was_gated = false;
};

// The streams and events of one case. CUDA errors are thrown as std::runtime_error.
class GpuTimer {
 public:
  virtual ~GpuTimer() = default;

  virtual std::span<const Device> devices() const = 0;
  // Waits for all work on every device, and makes the first one current.
  virtual void synchronize() = 0;
  // Empties L2 of all that a plugin left there.
  virtual void flush_cache() = 0;

  // With `gated`, the GPU holds the start until stop() is called, so that the time is the GPU's own
  // and not the host's for queueing. The gate opens by itself after a short wait.
  virtual void start(bool gated) = 0;
  virtual void stop() = 0;
  // Lets the gate wait longer, as Python needs.
  virtual void expect_slow_launches() {}
  // Needs synchronize() first.
  virtual GpuTimes times() const = 0;

  // Events on the first stream, for sections. A failure shows in ms_between.
  virtual std::size_t mark() noexcept = 0;
  virtual double ms_between(std::size_t first, std::size_t second) const = 0;
  virtual void forget_marks() = 0;

  // The clock that the first device runs at just now.
  virtual double measure_mhz() = 0;
};

// A card runs one process's kernels at a time. So a kernel that does not end keeps other processes
// off the card, until the card takes turns, and then it sees how long it was away.
class GpuHold {
 public:
  virtual ~GpuHold() = default;
  // Returns when that kernel runs. Until end(), nothing may wait for the whole device.
  virtual void begin() = 0;
  virtual void flush_cache() = 0;
  // The milliseconds for which other processes had the card.
  virtual double end() = 0;
};

class GpuRuntime {
 public:
  virtual ~GpuRuntime() = default;

  virtual const std::vector<GpuCard>& cards() const = 0;
  // The newest CUDA version that the driver supports, such as "13.0".
  virtual std::string driver_cuda_version() const = 0;
  virtual std::unique_ptr<GpuTimer> make_timer(const std::vector<int>& devices) = 0;
  // Where the card is plugged in, which other libraries know it by however CUDA numbers it.
  virtual std::string bus_id(int device) const = 0;
  virtual DeviceState state_of(int device) = 0;
  // Makes the device the current one, and waits for all of this process's work on it.
  virtual void synchronize(int device) = 0;
  // On the current device.
  virtual std::unique_ptr<ArrayMemory> allocate(std::size_t bytes) = 0;
  // Memory that another process can attach by its handle.
  virtual std::unique_ptr<ArrayMemory> allocate_shared(int device, std::size_t bytes) = 0;
  virtual std::unique_ptr<ArrayMemory> attach(int device, const MemoryHandle& handle) = 0;
  virtual std::unique_ptr<GpuHold> make_hold(int device) = 0;
  // GB/s or GFLOP/s, for the limits that involve no host threads.
  virtual double measure_limit(Limit limit, int device) = 0;
  // A function that sends up to `most_bytes` of pinned memory to the device, and waits for that.
  using Upload = std::function<void(std::span<const std::uint8_t>)>;
  virtual Upload make_upload(int device, std::size_t most_bytes) = 0;

  virtual void pin(std::span<const std::uint8_t> memory) = 0;
  virtual void unpin(std::span<const std::uint8_t> memory) noexcept = 0;
  virtual bool is_pinned(const void* address) const = 0;
};

// Starts CUDA on first use. Throws GpuUnavailable.
GpuRuntime& gpu_runtime();

// Keeps host memory page-locked for as long as it lives.
class Pinning {
 public:
  explicit Pinning(std::span<const std::uint8_t> memory) : memory_(memory) { runtime_.pin(memory); }
  Pinning(const Pinning&) = delete;
  Pinning& operator=(const Pinning&) = delete;
  ~Pinning() { runtime_.unpin(memory_); }

 private:
  GpuRuntime& runtime_ = gpu_runtime();
  std::span<const std::uint8_t> memory_;
};

// NVTX ranges. They need no GPU.
std::uint64_t begin_profiler_range(const std::string& name);
void end_profiler_range(std::uint64_t range);

}  // namespace histofw
