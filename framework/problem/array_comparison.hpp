// A solution's outputs against the reference's, value by value.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "problem/allowance.hpp"

namespace histofw {

struct ArrayComparison {
  bool passes() const { return fault.empty(); }

  double error = 0;            // the worst, as a share of what is allowed
  double relative_error = 0;   // the worst of a wrong value, as a share of its size
  bool is_widespread = false;  // so chance does not explain it
  bool has_unwritten = false;
  std::string fault = {};  // a first line, then details
};

// Both errors are infinite if an integer differs, or only one of two floats is finite.
ArrayComparison compare_outputs(const SolvedInput& input, const Outputs& outputs,
                                const Allowance& allowance);

}  // namespace histofw
