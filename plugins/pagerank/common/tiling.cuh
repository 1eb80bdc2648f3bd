// How `balanced` divides a graph's edges among blocks, and the counting sort that arranges them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cub/device/device_scan.cuh>

#include "device_pagerank.cuh"

namespace histofw {

// A slot is a partial sum. Every node has one, and one more for each multiple of `slot_edges` among
// the indices of its edges. Short runs of slots are dealt to the tiles like cards, so a hub is
// spread over many tiles and all get about as many edges, whatever the degrees are.
struct Tiling {
  static constexpr std::uint32_t slot_edges = 256;
  static constexpr std::uint32_t run_slots = 8;  // one 32-byte sector of sums

  std::uint32_t nodes;
  const std::uint32_t* offsets;
  std::uint32_t slots;
  std::uint32_t tiles;
  std::uint32_t places;       // slots in a tile
  std::uint32_t bucket_bits;  // a tile's edges are sorted by source >> bucket_bits
  std::uint32_t buckets;      // in a tile

  __device__ std::uint32_t first_slot(std::uint32_t node) const {
    return node + offsets[node] / slot_edges;
  }

  __device__ std::uint32_t slot_at(std::uint32_t tile, std::uint32_t place) const {
    return (place / run_slots * tiles + tile) * run_slots + place % run_slots;
  }

  __device__ std::uint32_t owner_of(std::uint32_t slot) const {
    std::uint32_t low = 0;
    for (std::uint32_t high = nodes; high - low > 1;) {
      const std::uint32_t middle = low + (high - low) / 2;
      (first_slot(middle) <= slot ? low : high) = middle;
    }
    return low;
  }
};

// The edges of tile t are those from starts[t * buckets] to starts[(t + 1) * buckets].
struct TiledEdges {
  std::uint32_t* starts;
  std::uint32_t* sources;
  std::uint16_t* places;
};

// The fewer the tiles, the closer together are the sources in each. So there is one for each
// multiprocessor, or as many rounds of that as shared memory demands.
inline Tiling plan_tiling(const PageRank::Shape& shape, const std::uint32_t* offsets, int device) {
  int multiprocessors = 0;
  int shared_bytes = 0;
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  check_cuda(
      cudaDeviceGetAttribute(&shared_bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, device));
  // The rest is left to the L1 cache, which is the same memory.
  const std::uint32_t most_places =
      std::min<std::uint32_t>(shared_bytes * 3 / 4 / sizeof(float), 1 << 16);

  Tiling tiling{};
  tiling.nodes = shape.nodes;
  tiling.offsets = offsets;
  tiling.slots = shape.nodes + shape.edges / Tiling::slot_edges;
  const std::uint32_t runs = divide_up(tiling.slots, Tiling::run_slots);
  const std::uint32_t rounds = divide_up(runs, most_places / Tiling::run_slots * multiprocessors);
  tiling.tiles = std::min(rounds * multiprocessors, runs);
  tiling.places = divide_up(runs, tiling.tiles) * Tiling::run_slots;
  // A bucket is one cache line of shares, unless that would take more counters than the graph is
  // worth.
  const std::uint64_t most_counters = (std::uint64_t{shape.nodes} + shape.edges) / 3 + tiling.tiles;
  for (tiling.bucket_bits = 5;; ++tiling.bucket_bits) {
    tiling.buckets = ((shape.nodes - 1) >> tiling.bucket_bits) + 1;
    if (std::uint64_t{tiling.tiles} * tiling.buckets <= most_counters) return tiling;
  }
}

inline constexpr unsigned lanes_per_slot = 8;

// Both passes of the counting sort. The grid goes through the tiles in order, so that the counters
// and the scattered writes stay in the L2 cache.
template <bool is_counting>
__global__ void sort_pass(Tiling tiling, const std::uint32_t* __restrict__ sources,
                          TiledEdges tiled) {
  const std::uint32_t index =
      blockIdx.x * (blockDim.x / lanes_per_slot) + threadIdx.x / lanes_per_slot;
  const std::uint32_t tile = index / tiling.places;
  const std::uint32_t place = index % tiling.places;
  const std::uint32_t slot = tiling.slot_at(tile, place);
  if (tile >= tiling.tiles || slot >= tiling.slots) return;

  const std::uint32_t node = tiling.owner_of(slot);
  const std::uint32_t begin = max(tiling.offsets[node], (slot - node) * Tiling::slot_edges);
  const std::uint32_t end = min(tiling.offsets[node + 1], (slot - node + 1) * Tiling::slot_edges);
  // A hub's edges take turns among its slots in this run, so that neighbours seldom collide.
  const std::uint32_t run_start = slot - slot % Tiling::run_slots;
  const std::uint32_t first = max(tiling.first_slot(node), run_start);
  const std::uint32_t turns =
      min(tiling.first_slot(node + 1), run_start + Tiling::run_slots) - first;

  for (std::uint32_t edge = begin + threadIdx.x % lanes_per_slot; edge < end;
       edge += lanes_per_slot) {
    const std::uint32_t source = sources[edge];
    std::uint32_t* counter = &tiled.starts[tile * tiling.buckets + (source >> tiling.bucket_bits)];
    if constexpr (is_counting) {
      atomicAdd(counter, 1);
    } else {
      // Filling each bucket from its end leaves the counter at its start.
      const std::uint32_t at = atomicSub(counter, 1) - 1;
      tiled.sources[at] = source;
      tiled.places[at] = static_cast<std::uint16_t>(place - (slot - first) + edge % turns);
    }
  }
}

class EdgeSorter {
 public:
  EdgeSorter() = default;
  EdgeSorter(const Tiling& tiling, std::uint32_t edges)
      : starts_(tiling.tiles * tiling.buckets + 1), sources_(edges), places_(edges) {
    std::size_t bytes = 0;
    add_up_counters(bytes, nullptr);
    workspace_ = DeviceBuffer<std::uint8_t>(bytes);
  }

  TiledEdges edges() const { return {starts_.data(), sources_.data(), places_.data()}; }

  void sort(const Tiling& tiling, const std::uint32_t* sources, cudaStream_t stream) {
    constexpr unsigned block_size = 256;
    const unsigned blocks = divide_up(tiling.tiles * tiling.places, block_size / lanes_per_slot);
    std::size_t bytes = workspace_.size();
    starts_.zero(stream);
    sort_pass<true><<<blocks, block_size, 0, stream>>>(tiling, sources, edges());
    add_up_counters(bytes, stream);
    sort_pass<false><<<blocks, block_size, 0, stream>>>(tiling, sources, edges());
  }

 private:
  // While there is no workspace, CUB only says how many bytes it needs.
  void add_up_counters(std::size_t& bytes, cudaStream_t stream) {
    check_cuda(cub::DeviceScan::InclusiveSum(workspace_.data(), bytes, starts_.data(),
                                             starts_.data(), static_cast<int>(starts_.size()),
                                             stream));
  }

  DeviceBuffer<std::uint32_t> starts_;
  DeviceBuffer<std::uint32_t> sources_;
  DeviceBuffer<std::uint16_t> places_;
  DeviceBuffer<std::uint8_t> workspace_;
};

}  // namespace histofw
