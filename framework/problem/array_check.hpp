// Judging a solution's outputs for one input.
#pragma once

#include <deque>
#include <optional>
#include <string>

#include "problem/array_comparison.hpp"

namespace histofw {

struct Judgement {
  std::optional<std::string> fault;  // a first line, then details
  std::optional<Accuracy> accuracy;  // empty under a problem's own check
};

class ArrayCheck {
 public:
  // Measures the allowance. `other` is another input of the same shape.
  ArrayCheck(const SolvedInput& input, const SolvedInput& other);
  // Starts from what `like` has measured, and measures only before it would refuse an answer. Make
  // a new one when `input` is refilled.
  ArrayCheck(const SolvedInput& input, const ArrayCheck& like);

  // With no `precision`, that of the arrays is allowed. `known` is the accuracy of the solution's
  // earlier answers, which the result includes.
  Judgement judge(const Outputs& outputs, std::optional<Precision> precision,
                  const std::optional<Accuracy>& known);

  // Whether the outputs fail by `times` the allowance as it is known so far. That costs no run.
  bool is_far_off(const Outputs& outputs, std::optional<Precision> precision,
                  double times = 1) const;

  // Whether a sum is so long that the allowance could hide one of its terms.
  bool could_hide_a_term() const;
  bool has_exact_sums() const;

  // The warning `weak check`, if it is due. `passed` names the wrong answers that have passed.
  std::optional<std::string> weakness(const std::vector<std::string>& passed) const;

 private:
  // Each measures more than the one before, and so allows more.
  enum Effort { guessed, measured, with_own_error, with_more_nudges };

  const Sensitivity& sensitivity(int effort);
  Precision own_precision() const;
  double share_that_could_be_zero(std::size_t output) const;
  ArrayComparison compare(const Outputs& outputs, const Sensitivity& found,
                          Precision precision) const;
  std::optional<Precision> finest_passed(const Outputs& outputs, const Sensitivity& found,
                                         Precision first, Precision allowed, bool passes) const;
  std::string advice(const ArrayComparison& comparison, std::optional<Precision> passed) const;

  const SolvedInput& input_;
  AnswerSizes sizes_;
  Effort first_effort_;
  std::deque<Sensitivity> sensitivities_;
};

}  // namespace histofw
