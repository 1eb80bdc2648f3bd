// How large the floats of a right answer are. Rounding errors are measured against these sizes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "problem/solved_input.hpp"

namespace histofw {

// One float field of an output. What is known of it is kept for blocks of neighbours. That takes
// little memory, and one value may be near zero by chance while its rounding errors are not.
struct FloatOutput {
  std::size_t array;
  std::size_t field;
  std::uint64_t count;
  std::uint64_t block_length;
  std::size_t first_block;  // in a list of the blocks of all outputs

  bool is_short() const { return count <= 4096; }
  std::size_t blocks() const { return (count + block_length - 1) / block_length; }
  template <class All>
  auto blocks_in(All& all) const {
    return std::span(all).subspan(first_block, blocks());
  }
  FieldNumbers numbers(const ArrayPlan& plan, Bytes bytes) const {
    return {plan.arrays[array], plan.arrays[array].fields[field], bytes};
  }
  Column in(const ArrayPlan& plan, Bytes bytes) const {
    return {plan.arrays[array], field, bytes, block_length};
  }
};

std::uint64_t block_length_of(const ArrayPlan& plan, const detail::ArrayDeclaration& array);

// 0 if there are none.
double median_or_zero(std::vector<double> numbers);

struct AnswerSizes {
  // Infinities and values that stand for "none" are left out of all these.
  struct Output : FloatOutput {
    double mean = 0;
    double root_mean_square = 0;
    double usual_block = 0;
    double largest = 0;
    bool is_whole = true;
  };

  explicit AnswerSizes(const SolvedInput& input);
  // A lone sum may come out near zero by chance, so a short output takes another answer's size too.
  void widen_by(const AnswerSizes& other);

  // How the mean of two other answers differs from the right one, as shift_in gives it.
  void find_shifts(const SolvedInput& input, const OutputBytes& first, const OutputBytes& second,
                   double share, std::span<BlockShift> shifts) const;

  std::vector<Output> outputs;
  std::vector<double> blocks;
  // Nine in ten values of some input are at least this large.
  double input_size = 0;
};

}  // namespace histofw
