// CPU threads and the GPU claim pieces of the same host buffer until it is used up.
//
// The GPU can count only what PCIe brings it, and the cores count the rest meanwhile, so the answer
// is there before the whole input could have crossed. The host memory's bandwidth bounds the sum.
// The GPU reads its pieces in place: a core would count a piece as fast as it could copy it, but
// it pins one several times faster.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include <algorithm>
#include <bit>
#include <functional>
#include <optional>
#include <utility>

#include "../../library/src/gpu/gpu.hpp"
#include "common/host_counter.hpp"
#include "common/mapped_input.cuh"
#include "common/piece_queue.hpp"

namespace {

using namespace histofw;

// Two pieces that are pinned apart must not share a page, and no system has larger pages.
constexpr std::size_t page_bytes = 64 << 10;

class Hybrid final : public IHistogramAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    shape_ = shape;
    // One thread looks after the GPU.
    host_.emplace(shape, std::max(wanted_threads(parameters, context) - 1, 1), "auto");
    device_counts_ = DeviceBuffer<Count>(shape.bins());
  }

  void prepare(const Input& input, Context&) override { input_ = input; }

  void run(Context& context) override {
    PieceQueue queue(input_.bytes, page_bytes);
    host_->start(input_.bytes);
    context.parallel(1 + host_->threads(), [&](int thread) {
      if (thread > 0) return host_->count(thread - 1, queue);
      check_cuda(cudaSetDevice(context.devices().front().id));
      feed_gpu(queue, context.stream());
    });
  }

  void finalize(Output& output, Context& context) override {
    device_counts_.download(as_counts(output.counts), context.stream());
    std::transform(host_->counts().begin(), host_->counts().end(), output.counts.begin(),
                   output.counts.begin(), std::plus<>());
  }

 private:
  // Pins the next piece while the GPU counts the last.
  void feed_gpu(PieceQueue& queue, cudaStream_t stream) {
    device_counts_.zero(stream);
    for (MappedInput in_use;;) {
      // Pieces shrink towards the end, so that the cores never wait long for the GPU.
      const std::size_t wanted = std::bit_floor(queue.bytes_left() / 8);
      const auto piece = queue.claim(std::clamp<std::size_t>(wanted, 4 << 20, 64 << 20));
      MappedInput next(piece, input_.pinned);
      check_cuda(cudaStreamSynchronize(stream));
      in_use = std::move(next);
      if (piece.empty()) return;
      count_on_gpu(in_use.on_device(), stream);
    }
  }

  void count_on_gpu(std::span<const std::uint8_t> piece, cudaStream_t stream) const {
    hist::Problem problem = library_problem(shape_);
    problem.axes[0].samples = piece.data();
    problem.length = piece.size() / shape_.sample_bytes();
    problem.add = true;
    hist::gpu::Options options{stream};
    options.reads_once = true;
    hist::gpu::run(problem, device_counts_.data(), options);
  }

  Shape shape_{};
  Input input_{};
  std::optional<HostCounter> host_;
  DeviceBuffer<Count> device_counts_;
};

}  // namespace

HISTOFW_PLUGIN(Hybrid, {.name = "hybrid",
                        .summary = "The fastest from host memory: CPU threads and the GPU together",
                        .placement = Placement::hybrid,
                        .parameters = {threads_parameter()}})
