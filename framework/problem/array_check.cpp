#include "problem/array_check.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace histofw {

ArrayCheck::ArrayCheck(const SolvedInput& input, const SolvedInput& other)
    : input_(input), sizes_(input), first_effort_(measured) {
  if (std::ranges::any_of(sizes_.outputs, &FloatOutput::is_short) && !input.plan().has_file_values)
    sizes_.widen_by(AnswerSizes(other));
  sensitivities_.push_back(has_measured_allowance(input) ? Sensitivity::measure(input, sizes_)
                                                         : Sensitivity());
}

ArrayCheck::ArrayCheck(const SolvedInput& input, const ArrayCheck& like)
    : input_(input), sizes_(input), first_effort_(guessed) {
  if (!input.plan().has_file_values && like.input_.kind() == ValueKind::usual)
    sizes_.widen_by(like.sizes_);
  sensitivities_.push_back(like.sensitivities_.front().scaled_to(sizes_));
}

const Sensitivity& ArrayCheck::sensitivity(int effort) {
  for (auto next = first_effort_ + std::ssize(sensitivities_); next <= effort; ++next) {
    Sensitivity& more = sensitivities_.emplace_back(
        next == measured ? Sensitivity::measure(input_, sizes_) : sensitivities_.back());
    if (next == with_own_error) more.add_own_error(input_, sizes_);
    if (next == with_more_nudges) more.add_more_nudges(input_, sizes_);
  }
  return sensitivities_.at(effort - first_effort_);
}

Precision ArrayCheck::own_precision() const {
  return precision_of(input_.plan()).value_or(Precision::f64);
}

ArrayComparison ArrayCheck::compare(const Outputs& outputs, const Sensitivity& found,
                                    Precision precision) const {
  return compare_outputs(input_, outputs, Allowance(input_, sizes_, found, precision));
}

Judgement ArrayCheck::judge(const Outputs& outputs, std::optional<Precision> precision,
                            const std::optional<Accuracy>& known) {
  if (input_.plan().has_own_check) {
    const std::string fault = input_.own_fault(outputs);
    return {fault.empty() ? std::nullopt : std::optional(fault), std::nullopt};
  }
  const Precision allowed = precision.value_or(own_precision());
  int effort = first_effort_;
  ArrayComparison comparison = compare(outputs, sensitivity(effort), allowed);
  const auto could_be_rounding = [&] {
    return has_measured_allowance(input_) && std::isfinite(comparison.error) &&
           !comparison.has_unwritten && !has_exact_sums();
  };
  while (!comparison.passes() && could_be_rounding() &&
         effort < (comparison.is_widespread ? with_own_error : with_more_nudges))
    comparison = compare(outputs, sensitivity(++effort), allowed);

  constexpr double most_error = 1e12;  // a record holds no infinity
  Accuracy accuracy{std::min(std::max(comparison.error, known ? known->error : 0), most_error)};
  if (comparison.passes() && !has_measured_allowance(input_)) {
    accuracy.precision = precision_of(input_.plan());
  } else if (!sizes_.outputs.empty() && (comparison.passes() || could_be_rounding())) {
    // An answer in floats is not called as exact as f64, unless the case asks for that.
    const Precision finest = std::min({allowed, own_precision(), Precision::f32});
    accuracy.precision = finest_passed(outputs, sensitivity(effort),
                                       known ? known->precision.value_or(finest) : finest, allowed,
                                       comparison.passes());
  }
  if (comparison.passes()) return {std::nullopt, accuracy};
  return {comparison.fault + advice(comparison, accuracy.precision), accuracy};
}

std::optional<Precision> ArrayCheck::finest_passed(const Outputs& outputs, const Sensitivity& found,
                                                   Precision first, Precision allowed,
                                                   bool passes) const {
  for (auto index = static_cast<std::size_t>(first); index < precision_names.size(); ++index) {
    const auto one = static_cast<Precision>(index);
    if (one == allowed && passes) return one;
    // TF32 has the digits of f16, and is not what a solution on f16 arrays uses.
    const bool is_foreign = one == Precision::tf32 && own_precision() == Precision::f16;
    if (is_foreign || (!passes && one <= allowed)) continue;
    if (compare(outputs, found, one).passes()) return one;
  }
  return std::nullopt;
}

std::string ArrayCheck::advice(const ArrayComparison& comparison,
                               std::optional<Precision> passed) const {
  if (has_exact_sums() && std::isfinite(comparison.error)) {
    return "\nThe inputs were small whole numbers, whose sums are exact in any order. So a term is "
           "lost, or counted twice.";
  }
  std::string text;
  // An error of the size that f8 allows is more likely a fault.
  if (passed && *passed < Precision::f8 && input_.kind() == ValueKind::usual) {
    text = fmt::format(
        "\nThe answer is only as exact as {}. A small mistake in the formula can cause that. If "
        "the solution rounds so coarsely on purpose, `--precision {}` allows it.",
        *passed == Precision::tf32 ? "TF32" : precision_name(*passed), precision_name(*passed));
  }
  const double terms = sensitivities_.front().most_terms();
  if (could_hide_a_term() && input_.kind() == ValueKind::usual &&
      comparison.relative_error <=
          std::min(rounding_of(std::min(own_precision(), Precision::f32)) * terms, 1.0) / 2) {
    text +=
        "\nRounding can cost this much in a long sum in one float, in the solution or in the "
        "reference. `histofw check` shows whether small sizes are right.";
  } else if (!comparison.has_unwritten && std::isfinite(comparison.relative_error) &&
             comparison.relative_error > 1e5) {
    text +=
        "\nSuch large values come from memory outside an array, or from an output that is read "
        "before it is written. Outputs do not start at zero.";
  }
  return text;
}

bool ArrayCheck::is_far_off(const Outputs& outputs, std::optional<Precision> precision,
                            double times) const {
  const ArrayComparison comparison =
      compare(outputs, sensitivities_.back(), precision.value_or(own_precision()));
  return !comparison.passes() && comparison.error > times;
}

double ArrayCheck::share_that_could_be_zero(std::size_t output) const {
  const AnswerSizes::Output& place = sizes_.outputs[output];
  if (place.count < 64 || !has_measured_allowance(input_)) return 0;
  std::vector<std::uint64_t> positions(1024);
  Random random(1);
  for (std::uint64_t& position : positions) position = random.below(place.count);
  const std::vector<double> values =
      input_.place().pick(place.in(input_.plan(), input_.expected(place.array)), positions);
  const Allowance allowance(input_, sizes_, sensitivities_.front(), own_precision());
  double unchecked = 0;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const Allowed allowed =
        allowance.of(output, place.first_block + positions[at] / place.block_length);
    const double size = std::abs(values[at]);
    // In a coarse precision, many zeros would fail by their average.
    unchecked += size != 0 &&
                 size < (allowed.usual_share > 0 ? allowed.usually_at(size) : allowed.at(0, size));
  }
  return unchecked / static_cast<double>(values.size());
}

bool ArrayCheck::could_hide_a_term() const {
  const Sensitivity& found = sensitivities_.front();
  const double terms = found.most_terms();
  if (terms <= 1 << 10 || terms >= 1 << 15) return terms > 1 << 10;
  // A shorter sum hides a term where that moves the answer little, as under a logarithm, or where
  // the precision is coarse and the values are too few to judge by their average.
  for (std::size_t output = 0; output < found.outputs.size(); ++output) {
    const double one_term = found.outputs[output].usual_amplification / std::sqrt(terms);
    const double allowed =
        rounding_of(std::min(own_precision(), Precision::f32)) * (256 + 8 * std::sqrt(terms));
    if (one_term < 4 * allowed ||
        (own_precision() > Precision::f32 && sizes_.outputs[output].count < 1024))
      return true;
  }
  return false;
}

bool ArrayCheck::has_exact_sums() const { return sums_are_exact(input_, sizes_, own_precision()); }

std::optional<std::string> ArrayCheck::weakness(const std::vector<std::string>& passed) const {
  const auto& outputs = sensitivities_.front().outputs;
  const auto noise = std::ranges::find_if(outputs, &Sensitivity::Output::is_noise);
  if (noise != outputs.end()) {
    return fmt::format(
        "the reference's own rounding error in {} is as large as its answer, so a wrong solution "
        "may pass too",
        input_.plan().arrays[sizes_.outputs[noise - outputs.begin()].array].name);
  }
  for (std::size_t output = 0; passed.empty() && output < sizes_.outputs.size(); ++output) {
    if (const double share = share_that_could_be_zero(output); share > 0.4) {
      return fmt::format(
          "{:.0f}% of the values of {} are so small beside their neighbours that zeros would pass "
          "in their place",
          100 * share, input_.plan().arrays[sizes_.outputs[output].array].name);
    }
  }
  if (passed.empty()) return std::nullopt;
  return fmt::format("the problem's check passes {}, so a wrong solution may pass too",
                     fmt::join(passed, ", and "));
}

}  // namespace histofw
