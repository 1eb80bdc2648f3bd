// The kernel of knapAlgoOptSmallN, launched on batches of items so that any number will do. Each
// batch starts from the row that the last one left, and uses the boundary storage again.
//
// As there, the latency of one exchange an item bounds the speed. An item heavier than a slice
// sends the whole row through global memory, and then memory bandwidth does.
#include <histofw/knapsack.hpp>

#include "common/sliced_solver.cuh"

using namespace histofw;

HISTOFW_PLUGIN(WithNarrowestCells<SlicedSolver>,
               {.name = "knapAlgoOpt2",
                .summary = "The one-launch kernel on batches of items, for any number of them",
                .placement = Placement::hybrid,
                .parameters = {depth_parameter(8), boundary_bytes_parameter(256 << 20)}})
