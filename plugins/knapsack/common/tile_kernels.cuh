// The two kernels that carry out a LevelPlan.
#pragma once

#include <limits>

#include "../../common/early_start.cuh"
#include "level_plan.hpp"

namespace histofw {

// An item as narrow as the cells allow.
template <class Cell>
struct alignas(2 * sizeof(Cell)) NarrowItem {
  int weight = 0;
  Cell profit = 0;

  __device__ static NarrowItem of(const Item* items, const LevelStep& step, int index) {
    if (index >= step.items) return {};  // adding this one changes nothing
    const Item item = items[step.first_item + index];
    return {static_cast<int>(item.weight), static_cast<Cell>(item.profit)};
  }
};

__device__ inline LevelStep step_of_block(const LevelStep* steps, int count) {
  int found = 0;
  for (int jump = 1 << (31 - __clz(count)); jump > 0; jump /= 2) {
    if (found + jump < count && steps[found + jump].first_block <= static_cast<int>(blockIdx.x)) {
      found += jump;
    }
  }
  return steps[found];
}

// Reads a row through its band.
template <class Cell>
struct BandReader {
  const Cell* row;
  int low;
  int high;

  __device__ BandReader(const Cell* rows, const Band& band)
      : row(rows + band.offset), low(band.low), high(band.high) {
    // Keeps the compiler from adding the offset again, in 64 bits, for every cell.
    asm("" : "+l"(row));
  }

  __device__ const Cell* address(int at) const { return row + max(min(at, high), low); }
};

// The cell of a negative capacity. All profits together cannot lift it to zero, so an item that
// does not fit is never taken.
template <class Cell>
constexpr Cell impossible = std::numeric_limits<Cell>::min();

// A cell after two more items, from the cells that lie 0, a, b and a + b below it.
template <class Cell>
__device__ Cell add_pair(Cell own, Cell below_a, Cell below_b, Cell below_both, NarrowItem<Cell> a,
                         NarrowItem<Cell> b) {
  return max(max(own, below_a + a.profit), max(below_b, below_both + a.profit) + b.profit);
}

constexpr int heavy_threads = 256;

// Up to two items of any weight, straight from global memory.
template <class Cell>
__global__ void __launch_bounds__(heavy_threads)
    add_heavy_items(const LevelStep* steps, int count, const Item* items, Cell* rows) {
  constexpr int cells_per_thread = PlanLimits::heavy_tile / heavy_threads;
  const LevelStep step = step_of_block(steps, count);
  const auto a = NarrowItem<Cell>::of(items, step, 0);
  const auto b = NarrowItem<Cell>::of(items, step, 1);
  const int first =
      step.after.low + (blockIdx.x - step.first_block) * step.tile_cells + threadIdx.x;
  const BandReader row(rows, step.before);
  const auto before = [&](int at) {
    const Cell value = __ldg(row.address(at));
    return at < 0 ? impossible<Cell> : value;
  };
  Cell best[cells_per_thread];
#pragma unroll
  for (int cell = 0; cell < cells_per_thread; ++cell) {
    const int at = first + cell * heavy_threads;
    best[cell] = add_pair(before(at), before(at - a.weight), before(at - b.weight),
                          before(at - a.weight - b.weight), a, b);
  }
#pragma unroll
  for (int cell = 0; cell < cells_per_thread; ++cell) {
    const int at = first + cell * heavy_threads;
    if (at <= step.after.high) rows[step.after.offset + at] = best[cell];
  }
}

// A warp works on runs of 4 x 32 neighbouring cells, and the warps of a block take turns.
constexpr int light_threads = 512;
constexpr int run_per_thread = 4;
constexpr int run_cells = 32 * run_per_thread;
constexpr int turn_cells = light_threads * run_per_thread;
// A tile and its halo take 96 of each thread's 128 registers.
template <class Cell>
constexpr int register_cells = light_threads * 96 * 4 / sizeof(Cell);

// Calls visit(register, offset from the thread's first cell) for the runs that start below `cells`.
// Unrolling makes both arguments constants.
template <class Cell, class Visit>
__device__ __forceinline__ void for_own_cells(int cells, const Visit& visit) {
  const int ahead = cells - static_cast<int>(threadIdx.x) / 32 * run_cells;
#pragma unroll
  for (int turn = 0; turn < register_cells<Cell> / turn_cells; ++turn) {
    if (turn * turn_cells >= ahead) break;
#pragma unroll
    for (int cell = 0; cell < run_per_thread; ++cell) {
      visit(turn * run_per_thread + cell, turn * turn_cells + cell * 32);
    }
  }
}

// Many light items in one go. A block loads its tile and a halo of the cells below it, as wide as
// the items weigh. Each item uses up its weight of the halo, so blocks never need each other.
//
// Cells are numbered from the tile's top down. Each lives in a register, and has a copy in shared
// memory for other threads to read. A run that reaches past the live cells computes rubbish there,
// which no live cell ever reads.
template <class Cell>
__global__ void __launch_bounds__(light_threads, 1)
    add_light_items(const LevelStep* steps, int count, const Item* items, Cell* rows) {
  static_assert(PlanLimits::light_items == light_threads);
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  __shared__ NarrowItem<Cell> own_items[PlanLimits::light_items];
  const LevelStep step = step_of_block(steps, count);
  const int top = step.after.high - (blockIdx.x - step.first_block) * step.tile_cells;
  const int tile_cells = min(step.tile_cells, top - step.after.low + 1);
  const int first = threadIdx.x / 32 * run_cells + threadIdx.x % 32;
  Cell* copy = reinterpret_cast<Cell*>(shared_bytes) + first;

  Cell own[register_cells<Cell> / light_threads];
  int live = tile_cells + step.halo;
  const auto loaded_item = NarrowItem<Cell>::of(items, step, threadIdx.x);
  await_earlier_launch();
  const BandReader row(rows, step.before);
  for_own_cells<Cell>(
      live, [&](int cell, int offset) { own[cell] = __ldcg(row.address(top - first - offset)); });
  if (live > top + 1) {
    for_own_cells<Cell>(live, [&](int cell, int offset) {
      if (offset > top - first) own[cell] = impossible<Cell>;
    });
  }
  own_items[threadIdx.x] = loaded_item;

  // Two items at a time need as many accesses as one at a time, and half the barriers. Two of one
  // weight share a load.
  for (int item = 0; item < step.items; item += 2) {
    for_own_cells<Cell>(live, [&](int cell, int offset) { copy[offset] = own[cell]; });
    __syncthreads();
    const NarrowItem<Cell> a = own_items[item];
    const NarrowItem<Cell> b = own_items[item + 1];
    live -= a.weight + b.weight;
    if (a.weight == b.weight) {
      for_own_cells<Cell>(live, [&](int cell, int offset) {
        const Cell below = copy[a.weight + offset];
        own[cell] = add_pair(own[cell], below, below, copy[2 * a.weight + offset], a, b);
      });
    } else {
      for_own_cells<Cell>(live, [&](int cell, int offset) {
        own[cell] = add_pair(own[cell], copy[a.weight + offset], copy[b.weight + offset],
                             copy[a.weight + b.weight + offset], a, b);
      });
    }
    __syncthreads();
  }

  Cell* target = rows + step.after.offset + top - first;
  for_own_cells<Cell>(tile_cells, [&](int cell, int offset) {
    if (first + offset < tile_cells) target[-offset] = own[cell];
  });
}

}  // namespace histofw
