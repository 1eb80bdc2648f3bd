// From records to one time, a rank and points.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "grading/rules.hpp"
#include "results/record.hpp"

namespace histofw {

// An algorithm's speed over all the inputs. Its figures are geometric means.
struct Pace {
  std::vector<std::optional<double>> input_ms;  // of its fastest trusted case on each input
  std::optional<double> ms;                     // empty if any of those is
  std::vector<Timing> timings;                  // behind those that are not empty
  bool is_by_events = true;
  std::optional<double> limit_share;  // in percent
  std::string limit_name;
};

Pace pace_of(std::span<const Record> records, const std::vector<Settings>& inputs,
             const std::string& metric);

// For each, one more than the number ahead of it; 0 for one with no time. One that is within the
// noise of the fastest of a rank shares that rank.
std::vector<int> ranks_of(std::span<const Pace> paces);

// `yardsticks` has a time for each that a rule names.
bool meets(const Pace& pace, const SpeedRule& rule, const std::map<std::string, Pace>& yardsticks);
// Whether it misses the rule, but would meet it at twice the speed.
bool nearly_meets(const Pace& pace, const SpeedRule& rule,
                  const std::map<std::string, Pace>& yardsticks);

}  // namespace histofw
