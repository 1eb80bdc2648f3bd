#pragma once

#include <cstddef>
#include <vector>

#include "experiment/node.hpp"
#include "support/key.hpp"

namespace histofw {

inline constexpr std::size_t max_cases = 100000;

// The values of one value, a list, a range, or a list with ranges in it.
std::vector<Value> axis_values(const Key& key, const NodePtr& node);

[[noreturn]] void refuse_too_many_cases(const Node& where);

}  // namespace histofw
