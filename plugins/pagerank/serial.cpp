// The plain sequential loops. Each node's rank is first divided among its edges, so that an edge
// costs one scattered read. Past the size of the cache, those reads bound the speed.
#include <histofw/pagerank.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace {

using namespace histofw;

class Serial final : public IPageRankAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters&, Context&) override {
    shape_ = shape;
    ranks_.resize(shape.nodes);
    shares_.resize(shape.nodes);
  }

  void prepare(const Input& input, Context&) override { graph_ = input; }

  void run(Context&) override {
    std::fill(ranks_.begin(), ranks_.end(), 1.0F / shape_.nodes);
    for (std::uint32_t iteration = 0; iteration < shape_.iterations; ++iteration) iterate();
  }

  void finalize(Output& output, Context&) override {
    std::copy(ranks_.begin(), ranks_.end(), output.ranks.begin());
  }

 private:
  void iterate() {
    double dangling = 0;  // a float would lose the last of millions of small terms
    for (std::uint32_t node = 0; node < shape_.nodes; ++node) {
      if (graph_.out_degrees[node] > 0) {
        shares_[node] = ranks_[node] / graph_.out_degrees[node];
      } else if (shape_.spreads_dangling) {
        dangling += ranks_[node];
      }
    }
    const auto damping = static_cast<float>(shape_.damping);
    const auto base =
        static_cast<float>((1 - shape_.damping + shape_.damping * dangling) / shape_.nodes);
    for (std::uint32_t node = 0; node < shape_.nodes; ++node) {
      float sum = 0;
      for (std::uint32_t edge = graph_.offsets[node]; edge < graph_.offsets[node + 1]; ++edge) {
        sum += shares_[graph_.sources[edge]];
      }
      ranks_[node] = base + damping * sum;
    }
  }

  Shape shape_{};
  Input graph_{};
  std::vector<float> ranks_;
  std::vector<float> shares_;
};

}  // namespace

HISTOFW_PLUGIN(Serial, {.name = "serial",
                        .summary = "The plain sequential CPU loops",
                        .placement = Placement::cpu})
