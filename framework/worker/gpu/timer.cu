#include <algorithm>
#include <cstdint>
#include <memory>

#include "results/statistics.hpp"
#include "worker/gpu/card.cuh"

namespace histofw::gpu {
namespace {

// Long enough to queue a few dozen launches.
constexpr std::uint64_t gate_patience_ns = 200'000;
constexpr std::uint64_t slow_gate_patience_ns = 600'000;

__global__ void gate_kernel(Signals* signals, std::uint64_t patience_ns) {
  const std::uint64_t deadline = nanoseconds() + patience_ns;
  while (signals->gate_open == 0) {
    if (nanoseconds() < deadline) continue;
    signals->gate_expired = 1;
    return;
  }
}

__global__ void clock_kernel(Signals* signals) {
  const std::uint64_t start = nanoseconds();
  const long long first_cycle = clock64();
  std::uint64_t now = start;
  while (now - start < 200'000) now = nanoseconds();
  signals->mhz =
      1e3 * static_cast<double>(clock64() - first_cycle) / static_cast<double>(now - start);
}

struct DestroyHandle {
  void operator()(cudaEvent_t event) const { cudaEventDestroy(event); }
  void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
};
using Event = std::unique_ptr<CUevent_st, DestroyHandle>;
using Stream = std::unique_ptr<CUstream_st, DestroyHandle>;

Event make_event() {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);  // a null event fails where it is used
  return Event(event);
}

// Events that span every stream of the current device. Drivers have them from CUDA 12.5.
class WholeDevice {
 public:
  bool is_known() const { return get_current_ && wait_ && record_; }
  void hold_until(const Event& event) const { call(wait_, event); }
  void record(const Event& event) const { call(record_, event); }

 private:
  using GetCurrent = int (*)(void**);
  using EventCall = int (*)(void*, cudaEvent_t);

  void call(EventCall function, const Event& event) const {
    void* context = nullptr;
    get_current_(&context);
    function(context, event.get());
  }

  GetCurrent get_current_ = from_driver<GetCurrent>("cuCtxGetCurrent");
  EventCall wait_ = from_driver<EventCall>("cuCtxWaitEvent");
  EventCall record_ = from_driver<EventCall>("cuCtxRecordEvent");
};

class CudaTimer final : public GpuTimer {
 public:
  explicit CudaTimer(const std::vector<int>& ids)
      : card_(card(ids.front())), signals_(card_.signals.data()) {
    for (const int id : ids) {
      check_cuda(cudaSetDevice(id));
      // A blocking stream, so that the events also cover work on the default stream.
      cudaStream_t stream = nullptr;
      check_cuda(cudaStreamCreate(&stream));
      streams_.emplace_back(stream);
      devices_.push_back({id, stream});
      joins_.push_back(make_event());
    }
    select_first();
    start_ = make_event();
    stop_ = make_event();
    all_stopped_ = make_event();
  }

  std::span<const Device> devices() const override { return devices_; }

  void synchronize() override {
    for (auto device = devices_.rbegin(); device != devices_.rend(); ++device) {
      check_cuda(cudaSetDevice(device->id));
      const cudaError_t error = cudaDeviceSynchronize();
      if (error != cudaSuccess)
        throw std::runtime_error("the GPU failed: " + detail::explain(error));
    }
  }

  void flush_cache() override {
    for (const Device& device : devices_) {
      check_cuda(cudaSetDevice(device.id));
      const Card& flushed = card(device.id);
      if (flushed.has_persisting_cache) check_cuda(cudaCtxResetPersistingL2Cache());
      // Reading leaves clean lines. Writing would leave dirty ones for the next kernel to pay for.
      // The default stream has none of the cache hints that a plugin may have put on its own.
      read_all(flushed, flushed.flush_source.data(), flushed.flush_source.size(), nullptr);
    }
    synchronize();
  }

  void expect_slow_launches() override { patience_ns_ = slow_gate_patience_ns; }

  void start(bool gated) override {
    if (gated && !card_.empty_run) measure_empty_run();
    is_gated_ = gated;
    signals_->gate_open = 0;
    signals_->gate_expired = 0;
    if (gated) {
      gate_kernel<<<1, 1, 0, first_stream()>>>(signals_, patience_ns_);
      check_cuda(cudaGetLastError());
    }
    check_cuda(cudaEventRecord(start_.get(), first_stream()));
    if (watches_all_streams()) whole_device_.hold_until(start_);
    for (std::size_t index = 1; index < devices_.size(); ++index) {
      check_cuda(cudaStreamWaitEvent(devices_[index].stream, start_.get()));
    }
  }

  // Errors here are the plugin's, and synchronize() reports them.
  void stop() override {
    for (std::size_t index = 1; index < devices_.size(); ++index) {
      cudaEventRecord(joins_[index].get(), devices_[index].stream);
      cudaStreamWaitEvent(first_stream(), joins_[index].get());
    }
    cudaEventRecord(stop_.get(), first_stream());
    if (watches_all_streams()) {
      cudaSetDevice(devices_.front().id);
      whole_device_.record(all_stopped_);
    }
    signals_->gate_open = 1;
  }

  GpuTimes times() const override {
    const GpuTimes empty = card_.empty_run.value_or(GpuTimes());
    return {between(start_, stop_) - empty.stream_ms,
            watches_all_streams() ? between(stop_, all_stopped_) - empty.beyond_ms : 0,
            is_gated_ && signals_->gate_expired == 0};
  }

  std::size_t mark() noexcept override {
    if (marks_used_ == marks_.size()) {
      int current = 0;
      cudaGetDevice(&current);
      cudaSetDevice(devices_.front().id);
      marks_.push_back(make_event());
      cudaSetDevice(current);
    }
    cudaEventRecord(marks_[marks_used_].get(), first_stream());
    return marks_used_++;
  }
  double ms_between(std::size_t first, std::size_t second) const override {
    return between(marks_.at(first), marks_.at(second));
  }
  void forget_marks() override { marks_used_ = 0; }

  double measure_mhz() override {
    select_first();
    clock_kernel<<<1, 1, 0, first_stream()>>>(signals_);
    check_cuda(cudaGetLastError());
    synchronize();
    return signals_->mhz;
  }

 private:
  cudaStream_t first_stream() const { return devices_.front().stream; }
  void select_first() const { check_cuda(cudaSetDevice(devices_.front().id)); }

  // Not in a run that is only checked or profiled, which has no gate either.
  bool watches_all_streams() const { return card_.empty_run && whole_device_.is_known(); }

  void measure_empty_run() {
    card_.empty_run.emplace();
    std::vector<double> stream_ms;
    std::vector<double> beyond_ms;
    for (int run = 0; run < 15; ++run) {
      start(true);
      cudaEventRecord(stop_.get(), first_stream());
      if (watches_all_streams()) whole_device_.record(all_stopped_);
      signals_->gate_open = 1;
      synchronize();
      stream_ms.push_back(times().stream_ms);
      beyond_ms.push_back(times().beyond_ms);
    }
    card_.empty_run = {median_of(stream_ms), median_of(beyond_ms)};
  }

  static double between(const Event& first, const Event& second) {
    float ms = 0;
    check_cuda(cudaEventElapsedTime(&ms, first.get(), second.get()));
    return ms;
  }

  Card& card_;
  Signals* signals_;
  std::vector<Stream> streams_;
  std::vector<Device> devices_;
  std::vector<Event> joins_;
  Event start_;
  Event stop_;
  Event all_stopped_;
  WholeDevice whole_device_;
  bool is_gated_ = false;
  std::uint64_t patience_ns_ = gate_patience_ns;
  std::vector<Event> marks_;
  std::size_t marks_used_ = 0;
};

}  // namespace

std::unique_ptr<GpuTimer> make_timer(const std::vector<int>& devices) {
  return std::make_unique<CudaTimer>(devices);
}

}  // namespace histofw::gpu
