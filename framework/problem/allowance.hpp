// How far a float may be from the reference's. docs/problems.md states the rule, and
// docs/measured/checks.md tries it.
#pragma once

#include <algorithm>
#include <cmath>

#include "problem/sensitivity.hpp"

namespace histofw {

// Whether the allowance needs a Sensitivity. A problem's own tolerance does not.
bool has_measured_allowance(const SolvedInput& input);
// Whether a sum in any order, in `precision` or in float, gives exactly these answers.
bool sums_are_exact(const SolvedInput& input, const AnswerSizes& sizes, Precision precision);

class Allowance {
 public:
  Allowance(const SolvedInput& input, const AnswerSizes& sizes, const Sensitivity& sensitivity,
            Precision precision);

  const AnswerSizes& sizes() const { return sizes_; }
  Precision precision() const { return precision_; }
  // `block` counts among those of all outputs.
  Allowed of(std::size_t output, std::size_t block) const;

  // For all the values of an output together. Empty where the other bounds are tight enough.
  std::optional<double> most_bias(std::size_t output) const;

 private:
  double least_size(std::size_t output, std::size_t block) const;
  void add_coarse_roundings(Allowed& allowed, std::size_t output, std::size_t block) const;

  const SolvedInput& input_;
  const AnswerSizes& sizes_;
  const Sensitivity& sensitivity_;
  Precision precision_;
  Precision own_precision_;
  bool is_exact_;
  bool rounds_coarsely_;
  // Special values look for gross faults. Their rounding errors do not cancel as random ones do.
  bool is_special_;
};

}  // namespace histofw
