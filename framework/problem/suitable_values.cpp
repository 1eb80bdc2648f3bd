#include "problem/suitable_values.hpp"

#include <cmath>

#include "problem/array_check.hpp"
#include "problem/array_input.hpp"
#include "problem/child_process.hpp"
#include "problem/number_types.hpp"
#include "problem/rerun.hpp"
#include "problem/wrong_answers.hpp"

namespace histofw {
namespace {

constexpr double seconds_for_small_input = 10;

ArrayInput input_of_kind(const detail::ProblemEntry& problem, Settings keys, ValueKind kind) {
  keys[value_kind_key] = value_kind_name(kind);
  return {problem, std::move(keys), std::nullopt};
}

// How many elements of the arrays differ. `values` is `given` or `expected`.
std::uint64_t count_changes(const ArrayInput& one, const ArrayInput& other,
                            Bytes (ArrayInput::*values)(std::size_t) const) {
  std::uint64_t changes = 0;
  for (std::size_t array = 0; array < one.plan().arrays.size(); ++array) {
    const std::size_t size = one.plan().arrays[array].element_size;
    const Bytes left = (one.*values)(array);
    const Bytes right = (other.*values)(array);
    for (std::size_t at = 0; at < left.size(); at += size)
      changes += std::memcmp(&left[at], &right[at], size) != 0;
  }
  return changes;
}

// Calls `holds` with each float of the reference's answer, and with where it is.
bool holds_for_answer(const ArrayInput& input,
                      const std::function<bool(double, const FloatOutput&, std::uint64_t)>& holds) {
  for (const FloatOutput& output : AnswerSizes(input).outputs) {
    const FieldNumbers numbers = output.numbers(input.plan(), input.expected(output.array));
    for (std::uint64_t at = 0; at < output.count; ++at) {
      if (!holds(numbers[at], output, at)) return false;
    }
  }
  return true;
}

// An infinity is a mask where outputs combine many inputs, as in a softmax or a maximum. Elsewhere
// a finite answer to one is an accident that a solution need not copy.
bool combines_inputs(const ArrayInput& usual, const ArrayInput& masked) {
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  for (const detail::ArrayDeclaration& array : usual.plan().arrays) {
    if (array.role != detail::Role::output) inputs = std::max(inputs, element_count(array));
    if (array.role != detail::Role::input) outputs = std::max(outputs, element_count(array));
  }
  return outputs < inputs || count_changes(usual, masked, &ArrayInput::expected) >
                                 2 * count_changes(usual, masked, &ArrayInput::given);
}

// Doubling the drawn floats multiplies each output by a power of two. So no large value overflows
// in an exponential.
bool scales_with_inputs(const ArrayInput& input) {
  const ArrayPlan& plan = input.plan();
  const Rerun doubled(input, [&](std::size_t array, const detail::Field& field, Bytes values) {
    if (is_float(field) && plan.is_drawn[array])
      scale_numbers(plan.arrays[array], field, values, 0, [](double, Random&) { return 2.0; });
  });
  return holds_for_answer(input, [&](double value, const FloatOutput& output, std::uint64_t at) {
    const double other = output.numbers(plan, doubled.answer(output.array))[at];
    return value == other || std::abs(std::remainder(std::log2(other / value), 1)) < 1e-3;
  });
}

std::optional<Settings> small_keys(const ArrayInput& input) {
  for (const std::int64_t small : {33, 32, 256}) {
    Settings keys = {{"seed", std::int64_t{1}}};
    for (const auto& [parameter, is_size, value] : input.plan().keys) {
      keys[parameter.name] =
          is_size ? std::min(value, std::max<Value>(small, parameter.minimum)) : value;
    }
    try {
      ArrayPlan(keys).run(input.problem());
      return keys;
    } catch (const Refused&) {  // not every mix of sizes makes sense
    }
  }
  return std::nullopt;
}

}  // namespace

bool suits(const detail::ProblemEntry& problem, const Settings& keys, ValueKind kind) {
  const auto is_suitable = [&] {
    if (std::ranges::count(ArrayPlan(keys).run(problem).is_drawn, true) == 0) return false;
    const ArrayInput usual = input_of_kind(problem, keys, ValueKind::usual);
    // A problem's own check was written for values of the usual size.
    if (usual.plan().has_own_check && kind != ValueKind::ties && kind != ValueKind::zeros)
      return false;
    const ArrayInput input = input_of_kind(problem, keys, kind);
    const bool is_infinite = kind == ValueKind::minus_infinity || kind == ValueKind::plus_infinity;
    if (count_changes(usual, input, &ArrayInput::given) == 0 ||
        (is_infinite && !combines_inputs(usual, input)))
      return false;
    if (input.plan().has_own_check) require_reference_to_pass(input);
    return holds_for_answer(input, [](double value, auto&&...) { return std::isfinite(value); });
  };
  return value_from_child(seconds_for_small_input, is_suitable).value_or(false);
}

std::optional<ValueKind> kind_that_shows_a_lost_term(const ArrayInput& input) {
  const std::optional<Settings> keys = small_keys(input);
  if (!keys) return std::nullopt;
  const auto choose = [&]() -> std::optional<ValueKind> {
    const ArrayInput usual = input_of_kind(input.problem(), *keys, ValueKind::usual);
    const ArrayInput whole = input_of_kind(input.problem(), *keys, ValueKind::whole);
    if (count_changes(usual, whole, &ArrayInput::given) == 0) return std::nullopt;
    if (!scales_with_inputs(usual)) return ValueKind::edges;
    const Precision precision = *precision_of(input.plan());
    return precision <= Precision::f32 && sums_are_exact(whole, AnswerSizes(whole), precision)
               ? ValueKind::whole
               : ValueKind::ends;
  };
  return value_from_child(seconds_for_small_input, choose).value_or(std::nullopt);
}

}  // namespace histofw
