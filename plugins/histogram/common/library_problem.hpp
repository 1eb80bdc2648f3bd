#pragma once

#include <histofw/histogram.hpp>

#include "../../../library/src/problem.hpp"

namespace histofw {

// A shape in the histogram library's terms. Its samples are still to be filled in.
inline hist::Problem library_problem(const Histogram::Shape& shape) {
  const hist::Type type = shape.sample_type == SampleType::u8    ? hist::Type::u8
                          : shape.sample_type == SampleType::u16 ? hist::Type::u16
                                                                 : hist::Type::i32;
  hist::Problem problem;
  problem.axes[0] = hist::Rule::of_values({nullptr, type}, shape.bins(), shape.from_value);
  problem.length = shape.length;
  return problem;
}

}  // namespace histofw
