// Comparing two sets of times with no assumption about their distribution.
#pragma once

#include <optional>
#include <vector>

#include "results/statistics.hpp"

namespace histofw {

struct RankTest {
  double ratio;                      // Hodges-Lehmann: the median of all pairs' new / old
  std::optional<Interval> interval;  // its 95% confidence interval; takes about four samples a side
  double p_value;                    // Mann-Whitney, two-sided
};

// Each side needs a sample.
RankTest rank_test(const std::vector<double>& old_ms, const std::vector<double>& new_ms);

// The largest p-value that is a discovery (Benjamini-Hochberg), or 0. If nothing has changed, the
// chance of any discovery among all the tests is at most 5%.
double discovery_cutoff(std::vector<double> p_values);

}  // namespace histofw
