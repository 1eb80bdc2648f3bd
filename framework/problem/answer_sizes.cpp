#include "problem/answer_sizes.hpp"

#include <bit>
#include <cmath>
#include <limits>

#include "problem/number_types.hpp"

namespace histofw {
namespace {

// Of up to 4,096 values, the smallest first.
std::vector<double> sampled_sizes(const ArrayPlace& place, const Column& column) {
  constexpr std::uint64_t most_sampled = 4096;
  std::vector<std::uint64_t> positions;
  Random random(1);
  for (std::uint64_t sample = 0; sample < std::min(column.count, most_sampled); ++sample)
    positions.push_back(column.count <= most_sampled ? sample : random.below(column.count));
  std::vector<double> sizes;
  for (const double value : place.pick(column, positions)) {
    if (std::isfinite(value)) sizes.push_back(std::abs(value));
  }
  std::ranges::sort(sizes);
  return sizes;
}

// An output may mark "none" with a huge value, as it does the distance to an unreachable node. That
// is no measure of the others. It shows as a jump of a hundredfold or more to a large value that
// repeats.
double size_of_none(const std::vector<double>& sizes, const detail::Field& field) {
  double surely_none = 0;
  with_float_type(field, [&]<class T>(T) {
    surely_none = std::numeric_limits<T>::max() * (sizeof(T) < 4 ? 0.5 : 1e-9);
  });
  for (std::size_t at = 1; at + 1 < sizes.size() && sizes[at + 1] < surely_none; ++at) {
    if (sizes[at] >= std::max(1e3, 100 * sizes[at - 1]) && sizes[at + 1] <= 1.001 * sizes[at])
      return sizes[at] / 2;
  }
  return surely_none;
}

double input_size_of(const SolvedInput& input) {
  double size = 0;
  for (std::size_t index = 0; index < input.plan().arrays.size(); ++index) {
    const detail::ArrayDeclaration& array = input.plan().arrays[index];
    for (std::size_t field = 0; field < array.fields.size(); ++field) {
      if (input.given(index).empty() || !is_float(array.fields[field])) continue;
      auto sizes = sampled_sizes(input.place(), {array, field, input.given(index), 1});
      std::erase(sizes, 0);
      if (!sizes.empty()) size = std::max(size, sizes[sizes.size() / 10]);
    }
  }
  return size;
}

void measure_sizes(const SolvedInput& input, AnswerSizes::Output& output,
                   std::vector<double>& blocks) {
  const Column column = output.in(input.plan(), input.expected(output.array));
  const double none = input.kind() == ValueKind::usual
                          ? size_of_none(sampled_sizes(input.place(), column), column.field)
                          : HUGE_VAL;
  double squares = 0;
  for (const BlockSums& block : input.place().sums(column, none)) {
    blocks.push_back(block.size);
    output.mean += block.sum / static_cast<double>(output.count);
    squares += block.squares / static_cast<double>(output.count);
    output.largest = std::max(output.largest, block.largest);
    output.is_whole = output.is_whole && block.is_whole;
  }
  // The square of a double may overflow or vanish.
  output.root_mean_square = std::max(output.mean, std::min(std::sqrt(squares), output.largest));
  std::vector<double> sizes(output.blocks_in(blocks).begin(), output.blocks_in(blocks).end());
  std::erase(sizes, 0);
  output.usual_block = median_or_zero(std::move(sizes));
}

}  // namespace

std::uint64_t block_length_of(const ArrayPlan& plan, const detail::ArrayDeclaration& array) {
  const std::uint64_t count = element_count(array);
  const auto usual =
      std::clamp<std::uint64_t>(std::bit_ceil(count * array.fields.size() >> 13), 32, 256);
  return std::max(usual, std::bit_ceil(count / plan.most_blocks));
}

double median_or_zero(std::vector<double> numbers) {
  if (numbers.empty()) return 0;
  const auto middle = numbers.begin() + std::ssize(numbers) / 2;
  std::ranges::nth_element(numbers, middle);
  return *middle;
}

AnswerSizes::AnswerSizes(const SolvedInput& input) : input_size(input_size_of(input)) {
  for (std::size_t index = 0; index < input.plan().arrays.size(); ++index) {
    const detail::ArrayDeclaration& array = input.plan().arrays[index];
    for (std::size_t field = 0; field < array.fields.size(); ++field) {
      if (input.expected(index).empty() || !is_float(array.fields[field])) continue;
      outputs.push_back({{index, field, element_count(array), block_length_of(input.plan(), array),
                          blocks.size()}});
      measure_sizes(input, outputs.back(), blocks);
    }
  }
}

void AnswerSizes::find_shifts(const SolvedInput& input, const OutputBytes& first,
                              const OutputBytes& second, double share,
                              std::span<BlockShift> shifts) const {
  for (const FloatOutput& output : outputs) {
    const auto column = [&](Bytes bytes) { return output.in(input.plan(), bytes); };
    input.place().shifts(column(input.expected(output.array)), column(first.at(output.array)),
                         column(second.at(output.array)), share, output.blocks_in(shifts));
  }
}

void AnswerSizes::widen_by(const AnswerSizes& other) {
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    Output& output = outputs[index];
    if (!output.is_short()) continue;
    output.mean = std::max(output.mean, other.outputs[index].mean);
    output.usual_block = std::max(output.usual_block, other.outputs[index].usual_block);
  }
}

}  // namespace histofw
