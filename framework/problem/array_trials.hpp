#pragma once

#include <vector>

#include "problem/array_plan.hpp"
#include "problem/workload.hpp"

namespace histofw {

// What `histofw check` tries, worked out from the problem's keys. Those in `held` are not varied.
// The sizes rise, and special values come just before the largest. Throws Refused.
std::vector<Trial> array_trials(const detail::ProblemEntry& problem, const Settings& held,
                                Tier tier, std::uint64_t seed);

// The same for a problem of which only the keys are known. `keys` are its sizes.
std::vector<Trial> trials_by_size(const std::vector<Parameter>& keys, const Settings& held,
                                  Tier tier, std::uint64_t seed);

}  // namespace histofw
