// The coursework's kernel: one thread adds up the edges into one node.
//
// Every edge is a scattered read that fetches a 32-byte sector for 4 bytes, and on an even graph
// the cache's rate of those is the bound. On a skewed graph the whole chip waits for the thread
// that has the largest hub.
#include "common/device_pagerank.cuh"

namespace {

using namespace histofw;

__global__ void rank_own_node(Step step, const std::uint32_t* __restrict__ offsets,
                              const std::uint32_t* __restrict__ sources) {
  const std::uint32_t node = thread_index();
  float sum = 0;
  if (node < step.nodes) {
    const std::uint32_t end = offsets[node + 1];
    for (std::uint32_t edge = offsets[node]; edge < end; ++edge) {
      sum += step.old_shares[sources[edge]];
    }
  }
  step.finish(node, sum);
}

class ThreadPerNode final : public DevicePageRank {
  void iterate(const Step& step, cudaStream_t stream) override {
    rank_own_node<<<node_blocks(), node_block_size, 0, stream>>>(step, offsets_.data(),
                                                                 sources_.data());
  }
};

}  // namespace

HISTOFW_PLUGIN(ThreadPerNode,
               {.name = "thread_per_node", .summary = "One thread sums the edges into one node"})
