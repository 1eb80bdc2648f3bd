// What bins hold of weights: their sums, plain or in the two passes of fixed_point.hpp, their
// means, or their extremes.
#include <algorithm>
#include <utility>

#include "../fixed_point.hpp"
#include "cpu.hpp"
#include "locator.hpp"
#include "subnormals.hpp"
#include "threads.hpp"

namespace histofw::hist::cpu {
namespace {

// One thread's table of Cells. term(index in the result, weight) makes a Cell, and
// combine(cell, other) takes one into another.
template <class Cell, class Term, class Combine>
class Accumulator {
 public:
  Accumulator(const Locator& locator, Cell* result, bool shares_rows, Term term, Combine combine)
      : locator_(locator),
        problem_(locator.problem),
        result_(result),
        bins_(locator.bins),
        term_(term),
        combine_(combine) {
    // With several copies, equal neighbours do not wait for each other.
    if (bins_ <= 256 && problem_.length >= 16 * bins_) copy_stride_ = bins_ + 1;
    if (shares_rows || copy_stride_ != 0) table_.resize(3 * copy_stride_ + bins_);
  }

  void add(uint64_t first, uint64_t length, uint64_t row, Stripes*) {
    if (problem_.weights.type == Type::f32) return add_weights<float>(first, length, row);
    add_weights<double>(first, length, row);
  }

  void finish(uint64_t row, Stripes* stripes) {
    if (table_.empty()) return;
    Stripes::for_each_bin(stripes, bins_, [&](uint64_t bin) {
      for (size_t copy = 0; copy < (copy_stride_ == 0 ? 1 : 4); ++copy) {
        combine_(result_[row * bins_ + bin],
                 std::exchange(table_[copy * copy_stride_ + bin], Cell{}));
      }
    });
  }

 private:
  template <class Weight>
  void add_weights(uint64_t first, uint64_t length, uint64_t row) {
    alignas(64) Block<uint32_t> bins;
    const uint64_t row_start = row * bins_;
    const uint64_t none = bins_;
    const size_t stride = copy_stride_;
    Cell* const table = table_.empty() ? result_ + row_start : table_.data();
    alignas(64) Block<Weight> buffer;
    const View& array = problem_.weights;
    Prefetcher prefetch_x = locator_.prefetcher(problem_.axes[0].array(), row, first);
    Prefetcher prefetch_y = locator_.prefetcher(problem_.axes[1].array(), row, first);
    Prefetcher prefetch_weights = locator_.prefetcher(array, row, first);
    for (uint64_t done = 0; done < length; done += block_length) {
      const size_t size = std::min(length - done, uint64_t{block_length});
      const auto* const weights = static_cast<const Weight*>(
          gather(array, array.at(row, problem_.columns, first + done), size, buffer.data()));
      locator_.locate(row, first + done, size, bins.data());
      const auto add_one = [&](uint32_t bin, double weight, size_t copy) {
        if (bin != none) combine_(table[copy * stride + bin], term_(row_start + bin, weight));
      };
      size_t at = 0;
      for (; at + 16 <= size; at += 16) {
        prefetch_x();
        prefetch_y();
        prefetch_weights();
        for (size_t item = at; item < at + 16; item += 4) {
          const uint32_t four[] = {bins[item], bins[item + 1], bins[item + 2], bins[item + 3]};
#pragma GCC unroll 4
          for (size_t copy = 0; copy < 4; ++copy) add_one(four[copy], weights[item + copy], copy);
        }
      }
      for (; at < size; ++at) add_one(bins[at], weights[at], 0);
    }
  }

  const Locator& locator_;
  const Problem& problem_;
  Cell* result_;
  uint64_t bins_;
  Term term_;
  Combine combine_;
  size_t copy_stride_ = 0;   // between the table's four copies; 0 if it has one
  std::vector<Cell> table_;  // empty if the result itself will do
};

template <class Cell, class Term, class Combine>
void accumulate(const Locator& locator, Cell* result, int threads, Term term, Combine combine) {
  for_each_row(locator, threads, sizeof(Cell), [&](bool shares_rows) {
    return Accumulator(locator, result, shares_rows, term, combine);
  });
}

constexpr auto keep_larger = [](auto& known, auto other) { known = std::max(known, other); };

template <class Use>
void with_term(const Problem& problem, const Use& use) {
  if (problem.centers == nullptr) return use([](uint64_t, double weight) { return weight; });
  use([centers = problem.centers](uint64_t cell, double weight) {
    return (weight - centers[cell]) * (weight - centers[cell]);
  });
}

}  // namespace

void sum(const Problem& problem, double* sums, int threads) {
  const uint64_t cells = problem.rows * problem.bins();
  if (!problem.add) std::fill_n(sums, cells, 0);
  if (cells == 0 || problem.length == 0) return;
  const KeepSubnormals exact_halves(problem.rules());
  const Locator locator(problem);
  const auto add = [](auto& sum, auto term) { sum += term; };
  if (!problem.deterministic) {
    return with_term(problem, [&](auto term) { accumulate(locator, sums, threads, term, add); });
  }
  std::vector<uint32_t> scales(cells);
  std::vector<FixedSum> fixed(cells);
  accumulate(
      locator, scales.data(), threads, [](uint64_t, double weight) { return scale_of(weight); },
      keep_larger);
  const auto term = [scale = scales.data()](uint64_t cell, double weight) {
    return FixedSum::of(to_fixed(weight, scale[cell]));
  };
  accumulate(locator, fixed.data(), threads, term, add);
  for (uint64_t at = 0; at < cells; ++at) sums[at] = fixed[at].added_to(sums[at], scales[at]);
}

void average(const Problem& problem, double* means, int threads) {
  // One instruction adds to both.
  using SumAndCount = double __attribute__((vector_size(16)));
  struct Cell {
    SumAndCount both;
  };
  std::vector<Cell> cells(problem.rows * problem.bins());
  if (!cells.empty() && problem.length != 0) {
    const KeepSubnormals exact_halves(problem.rules());
    with_term(problem, [&](auto term) {
      accumulate(
          Locator(problem), cells.data(), threads,
          [term](uint64_t cell, double weight) {
            return Cell{SumAndCount{term(cell, weight), 1}};
          },
          [](Cell& cell, Cell other) { cell.both += other.both; });
    });
  }
  for (size_t at = 0; at < cells.size(); ++at) means[at] = cells[at].both[0] / cells[at].both[1];
}

void keep_extremes(const Problem& problem, double* extremes, int threads) {
  std::vector<uint64_t> keys(problem.rows * problem.bins());
  if (!keys.empty() && problem.length != 0) {
    const KeepSubnormals exact_halves(problem.rules());
    const auto key = [content = problem.content](uint64_t, double weight) {
      return key_of(weight, content);
    };
    accumulate(Locator(problem), keys.data(), threads, key, keep_larger);
  }
  for (size_t at = 0; at < keys.size(); ++at) extremes[at] = weight_of(keys[at], problem.content);
}

}  // namespace histofw::hist::cpu
