// What tells the records of one run apart.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace histofw {

// The GPU, or else the CPU, if it differs; input keys that differ, then "algorithm", then the
// parameters that differ between the cases of one algorithm, then measure keys that differ.
std::vector<std::string> varying_keys(std::span<const Record> records);

// The algorithm and the record's values for `keys`, such as "cub size=1024".
std::string case_label(const Record& record, const std::vector<std::string>& keys);

}  // namespace histofw
