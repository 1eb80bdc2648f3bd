// Whether a compiled solution's functions take the arguments that a problem gives.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "problem/workload.hpp"
#include "worker/messages.hpp"

namespace histofw {

using SolveParameters = std::vector<WorkloadInfo::SolveParameter>;

// "void solve(...)", for messages. Empty if there are no parameters.
std::string solve_declaration(const SolveParameters& parameters);
// The same for solve_prepare. Empty for a problem with no constant input.
std::string prepare_declaration(const SolveParameters& parameters);

// A lenient match takes other types for the numbers, and an input that lacks its const.
enum class Strictness { exact, lenient };

// Says what to declare instead, if a function does not fit.
std::optional<std::string> call_fault(const Calling& calling, const SolveParameters& wanted,
                                      Strictness strictness);

}  // namespace histofw
