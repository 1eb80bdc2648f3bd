// Names all that release 1.0 declares for the other workloads. It only has to compile.
#include <histofw/knapsack.hpp>
#include <histofw/pagerank.hpp>
#include <histofw/shift.hpp>

using namespace histofw;

void use(IKnapsackAlgorithm&, const Knapsack::Shape& shape, const Knapsack::Input& input,
         Knapsack::Output& output) {
  const Knapsack::Item item = input.items[shape.items - 1];
  *output.profit =
      item.weight + item.profit + shape.capacity + shape.max_weight + shape.profit_bound;
  output.chosen[shape.row_cells()] = shape.all_fit && shape.fits_int32();
}

void use(IShiftAlgorithm&, const Shift::Shape& shape, const Shift::Input& input,
         Shift::Output& output) {
  output.bytes[0] = input.bytes[shape.length - 1] + shape.shift_by;
}

void use(IPageRankAlgorithm&, const PageRank::Shape& shape, const PageRank::Input& input,
         PageRank::Output& output) {
  const std::uint32_t source = input.sources[input.offsets[shape.nodes] - shape.edges];
  output.ranks[input.out_degrees[source]] =
      shape.damping * shape.iterations * shape.spreads_dangling;
}
