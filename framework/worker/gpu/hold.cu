#include "worker/gpu/card.cuh"

namespace histofw::gpu {
namespace {

// A display's watchdog may end a kernel that runs for much longer.
constexpr std::uint64_t hold_patience_ns = 2'000'000'000;
// Switching to another process and back takes longer than this.
constexpr std::uint64_t shortest_absence_ns = 30'000;

struct HoldSignals {
  volatile unsigned has_begun;
  volatile unsigned must_end;
  volatile std::uint64_t absent_ns;
};

// One warp watches the time, and another reads the host's word, which can be slow during a copy.
__global__ void hold_kernel(HoldSignals* signals) {
  __shared__ volatile bool is_over;
  if (threadIdx.x == 0) is_over = false;
  __syncthreads();
  const std::uint64_t start = nanoseconds();
  if (threadIdx.x == 32) {
    signals->has_begun = 1;
    while (signals->must_end == 0 && nanoseconds() - start < hold_patience_ns) {
    }
    is_over = true;
  }
  if (threadIdx.x != 0) return;
  std::uint64_t absent = 0;
  std::uint64_t last = start;
  for (bool is_last_look = false; !is_last_look;) {
    is_last_look = is_over;
    const std::uint64_t now = nanoseconds();
    if (now - last > shortest_absence_ns) absent += now - last;
    last = now;
  }
  signals->absent_ns = absent;
}

class CudaHold final : public GpuHold {
 public:
  explicit CudaHold(int device) : card_(card(device)), signals_(1) {
    check_cuda(cudaSetDevice(device));
    check_cuda(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
    // Loading a kernel on its first use would wait for the hold to end.
    flush_cache();
    const auto memory = allocate(512);
    memory->checksum(0, 256);
    memory->write(256, {memory->address(), 256});
  }
  CudaHold(const CudaHold&) = delete;
  CudaHold& operator=(const CudaHold&) = delete;
  ~CudaHold() override {
    signals_.data()->must_end = 1;
    cudaStreamSynchronize(stream_);
    cudaStreamDestroy(stream_);
  }

  void begin() override {
    HoldSignals& signals = *signals_.data();
    signals.has_begun = 0;
    signals.must_end = 0;
    hold_kernel<<<1, 64, 0, stream_>>>(&signals);
    check_cuda(cudaGetLastError());
    for (unsigned looks = 1; signals.has_begun == 0; ++looks) {
      if (looks % (1 << 20) == 0 && cudaStreamQuery(stream_) != cudaErrorNotReady) break;
    }
  }

  void flush_cache() override {
    read_all(card_, card_.flush_source.data(), card_.flush_source.size(), nullptr);
    check_cuda(cudaStreamSynchronize(nullptr));
  }

  double end() override {
    signals_.data()->must_end = 1;
    check_cuda(cudaStreamSynchronize(stream_));
    return static_cast<double>(signals_.data()->absent_ns) / 1e6;
  }

 private:
  const Card& card_;
  PinnedBuffer<HoldSignals> signals_;
  cudaStream_t stream_ = nullptr;
};

}  // namespace

std::unique_ptr<GpuHold> make_hold(int device) { return std::make_unique<CudaHold>(device); }

}  // namespace histofw::gpu
