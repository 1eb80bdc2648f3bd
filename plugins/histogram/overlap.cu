// The input goes to the GPU in chunks, and each is counted while the next ones travel.
//
// Only pinned memory crosses PCIe at full speed, and one core cannot copy into it that fast. So
// several threads each stage chunks through two small buffers. The link bounds the whole.
#include <histofw/cuda.cuh>
#include <histofw/histogram.hpp>

#include <algorithm>
#include <deque>
#include <vector>

#include "common/chunk_feeder.cuh"
#include "common/piece_queue.hpp"
#include "common/split_histogram.cuh"

namespace {

using namespace histofw;

// Large chunks get fewer threads, so that the ring stays within this if two chunks do.
constexpr std::uint64_t ring_bytes = 256 << 20;

class Overlap final : public SplitHistogram {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    SplitHistogram::initialize(shape, parameters, context);
    chunk_bytes_ = parameters.integer("chunkSize") * shape.sample_bytes();
    const std::uint64_t threads = std::min<std::uint64_t>(
        {static_cast<std::uint64_t>(parameters.integer("stagingThreads")),
         static_cast<std::uint64_t>(context.threads()), ring_bytes / (2 * chunk_bytes_)});
    const std::uint64_t threads_each =
        std::max<std::uint64_t>(threads / context.devices().size(), 1);
    std::size_t queue = 0;
    for_each_share([&](Share& share) {
      const std::uint64_t chunks = divide_up(share.bytes, chunk_bytes_);
      const std::uint64_t lanes = std::min(threads_each, chunks);
      for (std::uint64_t lane = 0; lane < lanes; ++lane) {
        lanes_.push_back({&share, queue,
                          ChunkFeeder(std::min(chunk_bytes_, share.bytes), chunks,
                                      parameters.boolean("pinned"))});
      }
      ++queue;
    });
  }

  void prepare(const Input& input, Context&) override { input_ = input; }

  void run(Context& context) override {
    std::deque<PieceQueue> queues;
    for_each_share([&](Share& share) {
      queues.emplace_back(share.part_of(input_.bytes));
      share.counts.zero(share.device.stream);
      check_cuda(cudaStreamSynchronize(share.device.stream));
    });
    context.parallel(static_cast<int>(lanes_.size()), [&](int index) {
      Lane& lane = lanes_[index];
      check_cuda(cudaSetDevice(lane.share->device.id));
      lane.feeder.feed(
          input_.pinned, [&] { return queues[lane.queue].claim(chunk_bytes_); },
          [&](std::span<const std::uint8_t> chunk, cudaStream_t stream) {
            lane.share->kernel.launch(chunk, lane.share->counts.data(), stream);
          });
    });
  }

 private:
  // What one host thread works with.
  struct Lane {
    Share* share;
    std::size_t queue;
    ChunkFeeder feeder;
  };

  std::uint64_t chunk_bytes_ = 0;
  std::vector<Lane> lanes_;
  Input input_{};
};

}  // namespace

HISTOFW_PLUGIN(
    Overlap,
    {.name = "overlap",
     .summary = "The shared-memory kernel on chunks, overlapped with their transfer",
     .placement = Placement::streaming,
     .multi_gpu = true,
     .parameters = SharedKernel::parameters(
         {Parameter::integer("chunkSize", 4 << 20, 1, INT64_C(1) << 32, "Samples in a chunk"),
          Parameter::boolean("pinned", true, "Make the chunk buffers pinned memory"),
          Parameter::integer("stagingThreads", 8, 1, 64,
                             "Host threads that stage chunks, if there are the cores")})})
