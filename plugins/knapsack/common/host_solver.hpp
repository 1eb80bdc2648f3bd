// The halving method, depth first, with its tables on one CPU core.
#pragma once

#include <utility>

#include "halving.hpp"

namespace histofw {

template <class Cell>
class HostSolver : public Halving {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    Halving::initialize(shape, parameters, context);
    for (Row* row : {&left_, &right_, &spare_}) row->resize(shape.row_cells());
  }

  void run(Context& context) override { solve(start(), context); }

 protected:
  // The left half's share of the capacity.
  virtual std::int64_t split(const Part& part, Context& context) {
    fill_both(part, context, [&] {
      fill_on_host(part.left_items(), part.capacity, left_);
      fill_on_host(part.right_items(), part.capacity, right_);
    });
    const auto profit_at = [&](std::int64_t at) { return left_[at] + right_[part.capacity - at]; };
    std::int64_t share = 0;
    Cell best = profit_at(0);
    for (std::int64_t at = 1; at <= part.capacity; ++at) {
      if (profit_at(at) <= best) continue;
      best = profit_at(at);
      share = at;
    }
    return share;
  }

  // Calls `fill`, as a timed section if this is the root.
  template <class Fill>
  static void fill_both(const Part& part, Context& context, const Fill& fill) {
    if (part.depth > 0) return fill();
    const auto rows = std::count_if(part.items.begin(), part.items.end(),
                                    [&](const Item& item) { return item.weight <= part.capacity; });
    const auto section = context.section("rootFill", rows * (part.capacity + 1));
    fill();
  }

 private:
  using Row = std::vector<Cell>;

  void solve(const Part& part, Context& context) {
    if (take_all(part)) return;
    const std::int64_t share = split(part, context);
    solve(part.left(share), context);
    solve(part.right(share), context);
  }

  // Writing each row to a second buffer lets the compiler use vector instructions.
  void fill_on_host(Items items, std::int64_t capacity, Row& row) {
    std::fill_n(row.begin(), capacity + 1, 0);
    for (const auto [weight, profit] : items) {
      if (weight > capacity) continue;
      const Cell* before = row.data();
      Cell* after = spare_.data();
      std::copy_n(before, weight, after);
      for (std::int64_t at = weight; at <= capacity; ++at) {
        after[at] = std::max<Cell>(before[at], before[at - weight] + static_cast<Cell>(profit));
      }
      row.swap(spare_);
    }
  }

  Row left_;
  Row right_;
  Row spare_;
};

}  // namespace histofw
