// The edge cases that grade tries, on submissions and on yardsticks alike.
#pragma once

#include <cstdint>
#include <string>

#include "grading/exercise.hpp"
#include "runner/conformance.hpp"
#include "runner/executor.hpp"

namespace histofw {

// Students are told the edge cases' seed, so it must not be `seed`, which the timed inputs have.
std::uint32_t edge_case_seed(std::uint32_t seed);

// These name a failing case in a student's feedback.
std::string with_parameters(const std::string& input, Settings params);
std::string describe_trial(const ConformanceFailure& failure);

// Warns of a yardstick of the teacher's own that would get no points as a submission.
void check_yardsticks(const Exercise& exercise, Executor& timer, std::uint32_t seed);

}  // namespace histofw
