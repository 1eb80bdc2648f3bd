// One launch fills a whole table. Each block keeps a slice of the row on the chip, and only the
// cells at a slice's top go through global memory. The kernel is in common/sliced_solver.cuh.
//
// Each item costs a block one exchange with its neighbours, whose latency bounds the speed. The
// exchanged cells of all items are kept, so --boundaryBytes bounds the number of items.
#include <histofw/knapsack.hpp>

#include <string>

#include "common/sliced_solver.cuh"

namespace {

using namespace histofw;

template <class Cell>
class OneLaunch final : public SlicedSolver<Cell> {
 public:
  void initialize(const Knapsack::Shape& shape, const Parameters& parameters,
                  Context& context) override {
    // A table has half of the items at most.
    const std::size_t most_items = 2 * this->items_with_room(shape, parameters);
    if (shape.items > most_items) {
      throw Unsupported("boundaryBytes has room for " + std::to_string(most_items) +
                        " items at this capacity, not " + std::to_string(shape.items) +
                        "; knapAlgoOpt2 takes any number");
    }
    SlicedSolver<Cell>::initialize(shape, parameters, context);
  }
};

}  // namespace

HISTOFW_PLUGIN(WithNarrowestCells<OneLaunch>,
               {.name = "knapAlgoOptSmallN",
                .summary = "One launch a table, with blocks that pass on boundary cells",
                .placement = Placement::hybrid,
                .parameters = {depth_parameter(8),
                               boundary_bytes_parameter(std::int64_t{4} << 30)}})
