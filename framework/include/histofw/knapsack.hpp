// The 0-1 knapsack workload: choose the most profitable items that fit in a capacity together.
#pragma once

#include <histofw/algorithm.hpp>
#include <histofw/plugin.hpp>

#include <cstddef>
#include <cstdint>
#include <span>

namespace histofw {

struct Knapsack {
  static constexpr const char* workload = "knapsack";

  // Neither is negative. An item may be heavier than the capacity, by any amount.
  struct Item {
    std::int64_t weight;
    std::int64_t profit;
  };

  // All but `items` leave out the items that are heavier than the capacity.
  struct Shape {
    std::size_t items;          // 0 to 2^24
    std::int64_t capacity;      // cut to the total weight, and at most 2^30 unless all_fit
    std::int64_t max_weight;    // of one item
    std::int64_t profit_bound;  // no sum of profits is larger, in any pass
    bool all_fit;               // together, so that no table is needed

    // The cells in one row of the table.
    std::size_t row_cells() const { return all_fit ? 0 : static_cast<std::size_t>(capacity) + 1; }
    bool fits_int32() const { return profit_bound <= INT32_MAX; }
  };

  struct Input {
    std::span<const Item> items;
  };

  // Where several choices give the best profit, any of them is right.
  struct Output {
    std::int64_t* profit;
    std::span<std::uint8_t> chosen;  // 1 or 0 for each item
  };
};

class IKnapsackAlgorithm : public IAlgorithm<Knapsack> {};

}  // namespace histofw
