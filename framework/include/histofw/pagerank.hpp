// The PageRank workload. Every rank starts at 1/N, and each iteration sets
//
//   new[i] = (1 - damping) / N + damping * (dangling / N + sum of old[j] / out_degrees[j])
//
// over the edges j -> i. `dangling` is the sum of the old ranks of the nodes with no way out, or 0
// if their rank is dropped.
#pragma once

#include <histofw/algorithm.hpp>
#include <histofw/plugin.hpp>

#include <cstdint>
#include <span>

namespace histofw {

struct PageRank {
  static constexpr const char* workload = "pagerank";

  struct Shape {
    std::uint32_t nodes;       // 1 to 2^31 - 1
    std::uint32_t edges;       // 0 to 2^31 - 1
    std::uint32_t iterations;  // at least 1
    double damping;
    bool spreads_dangling;
  };

  // The edges into node i come from sources[offsets[i]] to sources[offsets[i + 1] - 1], in rising
  // order. An edge may be a loop, and counts as often as it is listed.
  struct Input {
    std::span<const std::uint32_t> offsets;  // nodes + 1 of them
    std::span<const std::uint32_t> sources;
    std::span<const std::uint32_t> out_degrees;
  };

  struct Output {
    std::span<float> ranks;
  };
};

class IPageRankAlgorithm : public IAlgorithm<PageRank> {};

}  // namespace histofw
