// Takes the place of histofw's CUDA code, so that a plugin which only says that it uses a GPU
// runs anywhere. The card and its limits are made up.
#include <fcntl.h>
#include <sys/file.h>

#include <cstdlib>
#include <stdexcept>

#include "support/errors.hpp"
#include "support/stopwatch.hpp"
#include "worker/gpu/arrays.hpp"
#include "worker/gpu/gpu.hpp"

namespace histofw {
namespace {

class MadeUpTimer final : public GpuTimer {
 public:
  std::span<const Device> devices() const override { return {&device_, 1}; }
  void synchronize() override {}
  void flush_cache() override {}
  void start(bool) override { watch_ = {}; }
  void stop() override { ms_ = watch_.ms(); }
  GpuTimes times() const override { return {ms_}; }
  std::size_t mark() noexcept override { return 0; }
  double ms_between(std::size_t, std::size_t) const override { return 0; }
  void forget_marks() override {}
  double measure_mhz() override { return 1000; }

 private:
  Device device_{};
  Stopwatch watch_;
  double ms_ = 0;
};

class MadeUpHold final : public GpuHold {
  void begin() override {}
  void flush_cache() override {}
  double end() override { return 0; }
};

// The variable CUDA_MADE_UP_CARD makes the card `exclusive`, `unshared` or `full`. `grade`
// passes variables of that prefix on to a submission.
bool card_is(std::string_view kind) {
  const char* variable = std::getenv("CUDA_MADE_UP_CARD");
  return variable != nullptr && variable == kind;
}

// As the first call that needs a CUDA context does. An exclusive card's lock lasts with the
// process.
void use_card() {
  static const bool is_free =
      !card_is("exclusive") ||
      flock(open(std::getenv("CUDA_MADE_UP_LOCK"), O_RDONLY | O_CLOEXEC), LOCK_EX | LOCK_NB) == 0;
  if (!is_free) throw std::runtime_error("the device is busy (cudaErrorDevicesUnavailable)");
  if (card_is("full")) throw std::runtime_error("out of memory (cudaErrorMemoryAllocation)");
}

class MadeUpRuntime final : public GpuRuntime {
 public:
  const std::vector<GpuCard>& cards() const override { return cards_; }
  std::string driver_cuda_version() const override { return "13.0"; }
  std::unique_ptr<GpuTimer> make_timer(const std::vector<int>&) override {
    use_card();
    return std::make_unique<MadeUpTimer>();
  }
  std::string bus_id(int) const override { return "0000:01:00.0"; }
  DeviceState state_of(int) override { return {1 << 30, ""}; }
  void synchronize(int) override { use_card(); }
  std::unique_ptr<ArrayMemory> allocate(std::size_t bytes) override { return heap_memory(bytes); }
  std::unique_ptr<ArrayMemory> allocate_shared(int, std::size_t bytes) override {
    use_card();
    return host_memory(HostBuffer::shared(bytes));
  }
  std::unique_ptr<ArrayMemory> attach(int, const MemoryHandle& handle) override {
    use_card();
    if (card_is("unshared")) throw std::runtime_error("cannot share GPU memory: not supported");
    return host_memory(HostBuffer::attached(handle));
  }
  std::unique_ptr<GpuHold> make_hold(int) override {
    use_card();
    return std::make_unique<MadeUpHold>();
  }
  double measure_limit(Limit, int) override {
    use_card();
    return 1000;
  }
  Upload make_upload(int, std::size_t) override {
    return [](std::span<const std::uint8_t>) {};
  }
  void pin(std::span<const std::uint8_t>) override {}
  void unpin(std::span<const std::uint8_t>) noexcept override {}
  bool is_pinned(const void*) const override { return false; }

 private:
  std::vector<GpuCard> cards_{
      {"Made-up GPU", "sm_90", 1 << 30, 1 << 20, 1000, card_is("exclusive")}};
};

}  // namespace

GpuRuntime& gpu_runtime() {
  static MadeUpRuntime runtime;
  return runtime;
}

const GpuArrays& gpu_arrays() { throw GpuUnavailable("a made-up card runs no kernels"); }

std::uint64_t begin_profiler_range(const std::string&) { return 0; }
void end_profiler_range(std::uint64_t) {}

}  // namespace histofw
