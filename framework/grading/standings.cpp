#include "grading/standings.hpp"

#include <algorithm>
#include <cmath>

#include "results/fastest.hpp"
#include "results/figures.hpp"
#include "results/time_change.hpp"

namespace histofw {
namespace {

// One outlier among a few samples must not tie its owner with the whole class.
constexpr double widest_tie = 1.5;

bool is_ahead(const Pace& one, const Pace& other) {
  std::vector<TimeChange> changes;
  changes.reserve(one.timings.size());
  for (const Timing& timing : one.timings)
    changes.emplace_back(timing, other.timings.at(changes.size()));
  // Each ran in a process of its own, and on a CPU one process can be much faster than the next.
  const double threshold = one.is_by_events && other.is_by_events ? default_threshold : 0.1;
  return Lead(changes, threshold).is_clear || *other.ms > widest_tie * *one.ms + 0.001;
}

}  // namespace

Pace pace_of(std::span<const Record> records, const std::vector<Settings>& inputs,
             const std::string& metric) {
  Pace pace;
  pace.ms = pace.limit_share = 1;
  const auto root = [&](double value) { return std::pow(value, 1.0 / std::ssize(inputs)); };
  const auto take = [&](std::optional<double>& mean, std::optional<double> value) {
    mean = mean && value ? std::optional(*mean * root(*value)) : std::nullopt;
  };
  for (const Settings& input : inputs) {
    std::vector<const Record*> candidates;
    for (const Record& record : records) {
      if (record.input == input) candidates.push_back(&record);
    }
    const Record* best = fastest_of(candidates, metric);
    take(pace.ms, pace.input_ms.emplace_back(best ? figure_of(*best, metric) : std::nullopt));
    take(pace.limit_share,
         best ? figure_of(*best, metric == "total" ? "totalLimitShare" : "limitShare")
              : std::nullopt);
    if (!best) continue;
    pace.timings.push_back(best->ms.at(metric));
    pace.is_by_events &= metric == "kernel" && best->kernel_clock == "events";
    pace.limit_name = best->limit_name;
  }
  return pace;
}

std::vector<int> ranks_of(std::span<const Pace> paces) {
  std::vector<std::size_t> order;
  for (std::size_t index = 0; index < paces.size(); ++index) {
    if (paces[index].ms) order.push_back(index);
  }
  std::ranges::sort(order, {}, [&](std::size_t index) { return *paces[index].ms; });
  std::vector<int> ranks(paces.size());
  // Against the rank's fastest, not the one before: a chain of small gaps would tie a whole class.
  std::size_t leader = 0;
  for (std::size_t place = 0; place < order.size(); ++place) {
    if (is_ahead(paces[order[leader]], paces[order[place]])) leader = place;
    ranks[order[place]] = static_cast<int>(leader) + 1;
  }
  return ranks;
}

bool meets(const Pace& pace, const SpeedRule& rule, const std::map<std::string, Pace>& yardsticks) {
  if (!pace.ms) return false;
  if (rule.yardstick.empty()) return pace.limit_share >= rule.limit_share;
  return *pace.ms <= rule.time_ratio * *yardsticks.at(rule.yardstick).ms;
}

bool nearly_meets(const Pace& pace, const SpeedRule& rule,
                  const std::map<std::string, Pace>& yardsticks) {
  SpeedRule easier = rule;
  easier.time_ratio *= 2;
  easier.limit_share /= 2;
  return !meets(pace, rule, yardsticks) && meets(pace, easier, yardsticks);
}

}  // namespace histofw
