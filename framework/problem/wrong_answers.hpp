// Tries the check of a problem in C++ on answers that are known to be right or wrong.
#pragma once

#include <map>
#include <string>

#include "problem/array_check.hpp"
#include "problem/array_input.hpp"

namespace histofw {

// Throws UsageError if the problem's own check refuses the reference's answer.
void require_reference_to_pass(const ArrayInput& input);

// Gives a record's warnings for what wrong answers show. `other` is an input of the same shape.
std::map<std::string, std::string> find_weaknesses(const ArrayInput& input, const ArrayCheck& check,
                                                   const ArrayInput& other,
                                                   std::uint32_t other_seed);

}  // namespace histofw
