// The halving method with its tables on the GPU down to --depth, and on the host beyond it.
#pragma once

#include <histofw/cuda.cuh>

#include "host_solver.hpp"
#include "split_finder.cuh"

namespace histofw {

template <class Cell>
class DeviceSolver : public HostSolver<Cell> {
 public:
  void initialize(const Knapsack::Shape& shape, const Parameters& parameters,
                  Context& context) override {
    HostSolver<Cell>::initialize(shape, parameters, context);
    depth_ = parameters.integer("depth");
    left_row_ = DeviceBuffer<Cell>(shape.row_cells());
    right_row_ = DeviceBuffer<Cell>(shape.row_cells());
    finder_ = SplitFinder<Cell>(1, shape.row_cells());
  }

 protected:
  // Queues the work that turns `row`, which holds zeros, into the last row of the items' table.
  virtual void fill_table(Items items, int capacity, DeviceBuffer<Cell>& row,
                          cudaStream_t stream) = 0;

 private:
  std::int64_t split(const Part& part, Context& context) override {
    if (part.depth > depth_) return HostSolver<Cell>::split(part, context);
    const auto capacity = static_cast<int>(part.capacity);
    const auto fill = [&](Items items, DeviceBuffer<Cell>& row) {
      check_cuda(cudaMemsetAsync(row.data(), 0, (capacity + 1) * sizeof(Cell), context.stream()));
      fill_table(items, capacity, row, context.stream());
    };
    this->fill_both(part, context, [&] {
      fill(part.left_items(), left_row_);
      fill(part.right_items(), right_row_);
    });
    finder_.add(left_row_.data(), right_row_.data(), capacity, 0, capacity);
    return finder_.find(context.stream()).front();
  }

  std::int64_t depth_ = 0;
  DeviceBuffer<Cell> left_row_;
  DeviceBuffer<Cell> right_row_;
  SplitFinder<Cell> finder_;
};

inline Parameter depth_parameter(std::int64_t best) {
  return Parameter::integer("depth", best, 0, 24, "Deepest level on the GPU; the root is 0");
}

}  // namespace histofw
