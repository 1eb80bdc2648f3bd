// Moves the scattered accesses from the L2 cache into shared memory.
//
// Going node by node, every edge reads a share from a cache line of its own. Here a block keeps the
// sums of tens of thousands of nodes in shared memory, and `prepare` sorts the edges into those
// nodes by source. The block then reads the shares in order, neighbouring lanes from the same
// lines, and scatters only its adds. Hubs are cut into pieces, so that all blocks get equal work.
//
// The bounds are the L2 cache's bandwidth, as each block passes over all the shares, and the
// atomic adds in shared memory.
#include "../common/early_start.cuh"
#include "common/device_pagerank.cuh"
#include "common/tiling.cuh"

namespace {

using namespace histofw;

constexpr unsigned tile_block_size = 1024;
constexpr unsigned edges_in_flight = 8;
constexpr unsigned most_slots_alone = 8;
constexpr unsigned bytes_for_copies = 64 << 10;

__global__ void __launch_bounds__(tile_block_size)
    sum_tiles(Tiling tiling, TiledEdges edges, unsigned copies, const float* shares,
              float* slot_sums) {
  extern __shared__ float all_sums[];
  const std::uint32_t tile = blockIdx.x;
  for (std::uint32_t at = threadIdx.x; at < copies * tiling.places; at += tile_block_size) {
    all_sums[at] = 0;
  }
  float* const sums = all_sums + threadIdx.x / warp_size % copies * tiling.places;

  // A warp takes consecutive edges, and starts all their loads before it waits for the first.
  const std::uint32_t begin = edges.starts[tile * tiling.buckets];
  const std::uint32_t end = edges.starts[(tile + 1) * tiling.buckets];
  const std::uint32_t lane = threadIdx.x % warp_size;
  __syncthreads();
  await_earlier_launch();
  for (std::uint32_t first = begin + (threadIdx.x - lane) * edges_in_flight + lane; first < end;
       first += tile_block_size * edges_in_flight) {
    std::uint32_t sources[edges_in_flight];
    std::uint32_t places[edges_in_flight];
    float terms[edges_in_flight];
#pragma unroll
    for (unsigned index = 0; index < edges_in_flight; ++index) {
      // Edges are read once, so they are marked to leave the caches before the shares do.
      const std::uint32_t edge = min(first + index * warp_size, end - 1);
      sources[index] = __ldcs(&edges.sources[edge]);
      places[index] = __ldcs(&edges.places[edge]);
    }
#pragma unroll
    for (unsigned index = 0; index < edges_in_flight; ++index) {
      // The block never comes back to a line of shares, so the L1 cache is bypassed.
      terms[index] = __ldcg(&shares[sources[index]]);
    }
#pragma unroll
    for (unsigned index = 0; index < edges_in_flight; ++index) {
      if (first + index * warp_size < end) atomicAdd(&sums[places[index]], terms[index]);
    }
  }
  __syncthreads();

  for (std::uint32_t place = threadIdx.x; place < tiling.places; place += tile_block_size) {
    const std::uint32_t slot = tiling.slot_at(tile, place);
    float sum = 0;
    for (unsigned copy = 0; copy < copies; ++copy) sum += all_sums[copy * tiling.places + place];
    if (slot < tiling.slots) slot_sums[slot] = sum;
  }
}

// A thread adds up the slots of one node. For a hub, its whole warp helps.
__global__ void finish_slots(Step step, Tiling tiling, const float* slot_sums) {
  const std::uint32_t node = thread_index();
  const std::uint32_t lane = threadIdx.x % warp_size;
  const std::uint32_t begin = tiling.first_slot(min(node, step.nodes));
  const std::uint32_t end = tiling.first_slot(min(node + 1, step.nodes));
  const bool is_hub = end - begin > most_slots_alone;
  await_earlier_launch();
  float sum = 0;
  if (!is_hub) {
    for (std::uint32_t slot = begin; slot < end; ++slot) sum += slot_sums[slot];
  }
  for (unsigned hubs = __ballot_sync(whole_warp, is_hub); hubs != 0; hubs &= hubs - 1) {
    const unsigned hub = __ffs(hubs) - 1;
    const std::uint32_t hub_begin = __shfl_sync(whole_warp, begin, hub);
    const std::uint32_t hub_end = __shfl_sync(whole_warp, end, hub);
    float part = 0;
#pragma unroll 8
    for (std::uint32_t slot = hub_begin + lane; slot < hub_end; slot += warp_size) {
      part += slot_sums[slot];
    }
    part = warp_sum(part);
    if (lane == hub) sum = part;
  }
  step.finish(node, sum);
}

class Balanced final : public DevicePageRank {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    DevicePageRank::initialize(shape, parameters, context);
    tiling_ = plan_tiling(shape, offsets_.data(), context.devices().front().id);
    sorter_ = EdgeSorter(tiling_, shape.edges);
    slot_sums_ = DeviceBuffer<float>(tiling_.slots);
    // Adds of floats to one place in shared memory take turns. A small graph's hubs get most of a
    // tile's adds, but its tiles leave room for several copies of their sums.
    copies_ = std::clamp<unsigned>(bytes_for_copies / sizeof(float) / tiling_.places, 1, 16);
    early_start_ = EarlyStart(sum_tiles);
    check_cuda(cudaFuncSetAttribute(sum_tiles, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                    static_cast<int>(shared_bytes())));
  }

  void prepare(const Input& input, Context& context) override {
    DevicePageRank::prepare(input, context);
    const auto section = context.section("arrange");
    sorter_.sort(tiling_, sources_.data(), context.stream());
  }

 private:
  std::size_t shared_bytes() const { return copies_ * tiling_.places * sizeof(float); }

  void iterate(const Step& step, cudaStream_t stream) override {
    early_start_.launch(sum_tiles, tiling_.tiles, tile_block_size, shared_bytes(), stream, tiling_,
                        sorter_.edges(), copies_, step.old_shares, slot_sums_.data());
    early_start_.launch(finish_slots, node_blocks(), node_block_size, 0, stream, step, tiling_,
                        slot_sums_.data());
  }

  Tiling tiling_{};
  unsigned copies_ = 1;
  EarlyStart early_start_;
  EdgeSorter sorter_;
  DeviceBuffer<float> slot_sums_;
};

}  // namespace

HISTOFW_PLUGIN(Balanced,
               {.name = "balanced",
                .summary = "Even tiles of edges, sorted by source and summed in shared memory"})
