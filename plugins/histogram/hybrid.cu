// CPU threads and the GPU claim pieces of the same host buffer until it is used up.
//
// The GPU can count only what PCIe brings it, and the cores count the rest meanwhile, so the answer
// is there before the whole input could have crossed. The host memory's bandwidth bounds the sum.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include <algorithm>
#include <functional>
#include <optional>
#include <vector>

#include "common/chunk_feeder.cuh"
#include "common/piece_queue.hpp"
#include "common/shared_kernel.cuh"
#include "cpu/host_counter.hpp"

namespace {

using namespace histofw;

// For bins that do not fit in shared memory. PCIe hides most of what global atomics cost.
template <class Sample>
__global__ void count_chunk_in_global(const Sample* samples, std::uint32_t length, Range range,
                                      Count* counts) {
  const Team grid = whole_grid();
  if (grid.rank >= length) return;
  // Lanes with the same value make one addition, so that a frequent value does not jam its bin.
  const std::uint32_t bin = range.bin_of(samples[grid.rank]);
  const unsigned peers = __match_any_sync(__activemask(), bin);
  const bool is_first = (peers & ((1U << threadIdx.x % 32) - 1)) == 0;
  if (is_first && bin < range.bins) atomicAdd(&counts[bin], static_cast<Count>(__popc(peers)));
}

class Hybrid final : public IHistogramAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    shape_ = shape;
    chunk_bytes_ = parameters.integer("chunk") / 4 * 4;
    threads_ = cpu::wanted_threads(parameters, context);
    host_.emplace(shape, threads_, "auto");
    try {
      kernel_.emplace(shape, SharedKernel::Tuning());
    } catch (const Unsupported&) {
      kernel_.reset();
    }
    device_counts_ = DeviceBuffer<Count>(shape.bins());
    const std::uint64_t feeders =
        std::min<std::uint64_t>(parameters.integer("feeders"), divide_up(shape.bytes(), chunk_bytes_));
    while (feeders_.size() < feeders) feeders_.emplace_back(std::min(chunk_bytes_, shape.bytes()), true);
  }

  void prepare(const Input& input, Context&) override { input_ = input; }

  void run(Context& context) override {
    const int feeders = static_cast<int>(feeders_.size());
    const int counters = std::clamp(threads_ - feeders, 1, host_->threads());
    device_counts_.zero(context.stream());
    check(cudaStreamSynchronize(context.stream()));
    PieceQueue queue(input_.bytes);
    context.parallel(feeders + counters, [&](int thread) {
      if (thread >= feeders) return host_->count(thread - feeders, queue);
      check(cudaSetDevice(context.devices().front().id));
      feeders_[thread].feed(
          input_.pinned, [&] { return queue.claim(chunk_bytes_); },
          [&](std::span<const std::uint8_t> chunk, cudaStream_t stream) { count_on_gpu(chunk, stream); });
    });
    host_counts_ = host_->sum(counters, context);
  }

  void finalize(Output& output, Context& context) override {
    device_counts_.download(as_counts(output.counts), context.stream());
    std::transform(host_counts_.begin(), host_counts_.end(), output.counts.begin(),
                   output.counts.begin(), std::plus<>());
  }

 private:
  void count_on_gpu(std::span<const std::uint8_t> chunk, cudaStream_t stream) const {
    if (kernel_) return kernel_->launch(chunk, device_counts_.data(), stream);
    with_sample_type(shape_.sample_type, [&](auto sample) {
      const auto samples = Input{chunk, false}.samples<decltype(sample)>();
      const auto length = static_cast<std::uint32_t>(samples.size());
      count_chunk_in_global<<<static_cast<unsigned>(divide_up(length, 256)), 256, 0, stream>>>(
          samples.data(), length, Range(shape_), device_counts_.data());
    });
    check(cudaGetLastError());
  }

  Shape shape_{};
  std::uint64_t chunk_bytes_ = 0;
  int threads_ = 0;
  Input input_{};
  std::optional<cpu::HostCounter> host_;
  std::span<const std::uint64_t> host_counts_;
  std::optional<SharedKernel> kernel_;
  std::vector<ChunkFeeder> feeders_;
  DeviceBuffer<Count> device_counts_;
};

}  // namespace

HISTOFW_PLUGIN(Hybrid, {.name = "hybrid",
                        .summary = "The fastest from host memory: CPU threads and the GPU together",
                        .placement = Placement::hybrid,
                        .parameters = {cpu::threads_parameter(),
                                       Parameter::integer("feeders", 2, 1, 16, "x"),
                                       Parameter::integer("chunk", 4 << 20, 4 << 20 >> 4, 64 << 20, "x")}})
