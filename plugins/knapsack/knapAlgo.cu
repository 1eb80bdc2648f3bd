// One launch computes one row of the table from the row before it.
//
// Every cell goes out to global memory and comes back, so long rows are bound by L2 or memory
// bandwidth. Each level of the recursion makes one launch an item however short its rows are, so
// deep levels are bound by launching, and beyond --depth the host is faster.
#include <histofw/cuda.cuh>
#include <histofw/knapsack.hpp>

#include <utility>

#include "common/device_solver.cuh"

namespace {

using namespace histofw;

constexpr int row_threads = 256;
constexpr int cells_per_thread = 4;

template <class Cell>
__global__ void next_row(const Cell* __restrict__ before, Cell* __restrict__ after, int capacity,
                         int weight, Cell profit) {
  const int first = blockIdx.x * row_threads * cells_per_thread + threadIdx.x;
  // All loads come before the first store, so that they are in flight together.
  Cell best[cells_per_thread];
  for (int cell = 0; cell < cells_per_thread; ++cell) {
    const int at = min(first + cell * row_threads, capacity);
    best[cell] = max(before[at], at >= weight ? before[at - weight] + profit : 0);
  }
  for (int cell = 0; cell < cells_per_thread; ++cell) {
    if (first + cell * row_threads <= capacity) after[first + cell * row_threads] = best[cell];
  }
}

template <class Cell>
class RowByRow final : public DeviceSolver<Cell> {
 public:
  void initialize(const Knapsack::Shape& shape, const Parameters& parameters,
                  Context& context) override {
    DeviceSolver<Cell>::initialize(shape, parameters, context);
    next_ = DeviceBuffer<Cell>(shape.row_cells());
  }

 private:
  void fill_table(Items items, int capacity, DeviceBuffer<Cell>& row,
                  cudaStream_t stream) override {
    const auto blocks = static_cast<unsigned>(capacity / (row_threads * cells_per_thread) + 1);
    for (const auto [weight, profit] : items) {
      if (weight > capacity) continue;
      next_row<Cell><<<blocks, row_threads, 0, stream>>>(
          row.data(), next_.data(), capacity, static_cast<int>(weight), static_cast<Cell>(profit));
      std::swap(row, next_);
    }
  }

  DeviceBuffer<Cell> next_;
};

}  // namespace

HISTOFW_PLUGIN(WithNarrowestCells<RowByRow>,
               {.name = "knapAlgo",
                .summary = "One launch a row, and the host beyond a depth",
                .placement = Placement::hybrid,
                .parameters = {depth_parameter(7)}})
