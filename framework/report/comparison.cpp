#include "report/comparison.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "report/describe.hpp"
#include "report/terminal.hpp"
#include "report/varying_keys.hpp"
#include "results/record_json.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr std::array verdict_names{"faster",    "slower",      "same",
                                   "unsure",    "now fails",   "now works",
                                   "not timed", "only in OLD", "only in NEW"};
// CUDA states about half of this as the resolution of its events.
constexpr double least_change_ms = 0.001;

std::set<std::string> values_of(std::span<const Record> records, Settings Record::*part,
                                const char* key) {
  std::set<std::string> values;
  for (const Record& record : records) {
    const auto found = (record.*part).find(key);
    if (found != (record.*part).end()) values.insert(format_value(found->second));
  }
  return values;
}

void add_to_side(ComparedCase::Side& side, const Record& record) {
  const bool is_worse =
      !side.record || side.record->status == Status::skipped || is_failure(record.status);
  if (is_worse) side.record = &record;
  if (record.status != Status::ok) return;
  const std::vector<double>& samples = record.ms.at(metric_of(record)).samples;
  side.samples.insert(side.samples.end(), samples.begin(), samples.end());
}

std::vector<ComparedCase> match_cases(std::span<const Record> before,
                                      std::span<const Record> after) {
  // One machine may be held against another, but a side that has several keeps them apart.
  std::vector<const char*> hardware;
  for (const char* key : {"gpu", "cpu"}) {
    if (values_of(before, &Record::machine, key).size() > 1 ||
        values_of(after, &Record::machine, key).size() > 1) {
      hardware.push_back(key);
    }
  }
  std::vector<ComparedCase> cases;
  std::map<std::string, std::size_t> positions;
  const auto case_of = [&](const Record& record) -> ComparedCase& {
    std::string identity = case_identity(record);
    for (const char* key : hardware) identity += '\n' + key_text(record, key);
    const auto [entry, is_new] = positions.emplace(identity, cases.size());
    return is_new ? cases.emplace_back() : cases[entry->second];
  };
  for (const Record& record : before) add_to_side(case_of(record).before, record);
  for (const Record& record : after) add_to_side(case_of(record).after, record);
  return cases;
}

// The medians of the earlier and the later samples, which show how far a run drifted.
Interval half_medians(const std::vector<double>& samples) {
  const double early = median_of({samples.begin(), samples.end() - std::ssize(samples) / 2});
  const double late = median_of({samples.begin() + std::ssize(samples) / 2, samples.end()});
  return {std::min(early, late), std::max(early, late)};
}

// A rank test takes samples to be independent, but clocks and neighbours change over a run.
bool stays_above(const ComparedCase::Side& slow, const ComparedCase::Side& fast, double factor) {
  const double fast_ms = half_medians(fast.samples).high;
  return half_medians(slow.samples).low > std::max(fast_ms * factor, fast_ms + least_change_ms);
}

Verdict verdict_on(const ComparedCase& one, double cutoff, double factor) {
  if (!one.after.record) return Verdict::only_old;
  if (!one.before.record) return Verdict::only_new;
  const Status before = one.before.record->status;
  const Status after = one.after.record->status;
  if (before == Status::ok && is_failure(after)) return Verdict::now_fails;
  if (is_failure(before) && after == Status::ok) return Verdict::now_works;
  if (!one.test) return Verdict::not_timed;
  if (!one.test->interval) return Verdict::unsure;
  const auto [low, high] = *one.test->interval;
  if (low >= 1 / factor && high <= factor) return Verdict::same;
  if (one.test->p_value > cutoff) return Verdict::unsure;
  if (low > factor && stays_above(one.after, one.before, factor)) return Verdict::slower;
  if (high < 1 / factor && stays_above(one.before, one.after, factor)) return Verdict::faster;
  return Verdict::unsure;
}

void warn_of_other_machine(std::span<const Record> before, std::span<const Record> after,
                           std::vector<std::string>& warnings) {
  const auto check = [&](Settings Record::*part, const char* what, const char* key) {
    const auto old_values = values_of(before, part, key);
    const auto new_values = values_of(after, part, key);
    if (old_values == new_values) return;
    const auto listed = [](const std::set<std::string>& values) {
      return values.empty() ? "none" : in_quotes(fmt::format("{}", fmt::join(values, ", ")));
    };
    warnings.push_back(fmt::format("the {} differ: {} is {} in OLD and {} in NEW", what, key,
                                   listed(old_values), listed(new_values)));
  };
  for (const char* key : {"gpu", "driver", "cpu", "cores"})
    check(&Record::machine, "machines", key);
  for (const char* key : {"type", "compiler", "toolkit"}) check(&Record::build, "builds", key);
}

// A bandwidth that has moved shows that the machine was busier in one of the runs.
void warn_of_other_limits(Comparison& comparison) {
  std::set<std::string> named;
  for (const ComparedCase& one : comparison.cases) {
    if (!one.test) continue;
    for (const auto& [name, old_rate] : one.before.record->limits) {
      const auto now = one.after.record->limits.find(name);
      if (now == one.after.record->limits.end()) continue;
      const auto [low, high] = std::minmax(old_rate, now->second);
      if (high <= 1.1 * low || !named.insert(name).second) continue;
      comparison.warnings.push_back(fmt::format(
          "the machines or their load differ: the {} limit is {} GB/s in OLD and {} in NEW",
          printable(name), format_figure(old_rate), format_figure(now->second)));
    }
  }
}

void warn_of_other_inputs(Comparison& comparison) {
  std::set<std::string> old_inputs;
  std::set<std::string> new_inputs;
  std::size_t changed = 0;
  for (const ComparedCase& one : comparison.cases) {
    if (one.before.record) old_inputs.insert(input_identity(*one.before.record));
    if (one.after.record) new_inputs.insert(input_identity(*one.after.record));
    if (!one.test) continue;
    const auto checksum = [](const Record* record) {
      return record->checksums.contains("input") ? record->checksums.at("input") : "";
    };
    changed += checksum(one.before.record) != checksum(one.after.record);
  }
  if (old_inputs != new_inputs) {
    comparison.warnings.emplace_back("the inputs differ: some are on one side only");
  }
  if (changed > 0) {
    comparison.warnings.push_back(
        fmt::format("the inputs differ: {} of the matched cases ran on other data", changed));
  }
}

std::string side_text(const ComparedCase::Side& side) {
  if (!side.record) return {};
  return side.record->status == Status::ok ? format_figure(median_of(side.samples))
                                           : status_name(side.record->status);
}

const char* outcome_of(const Comparison& comparison) {
  if (comparison.has_regression()) return "REGRESSION";
  const bool any_timed = std::any_of(comparison.cases.begin(), comparison.cases.end(),
                                     [](const ComparedCase& one) { return one.test.has_value(); });
  return any_timed ? "No regression" : "No times to compare";
}

// The keys that tell the cases apart.
std::vector<std::string> comparison_keys(const Comparison& comparison) {
  std::vector<Record> outlines;
  for (const ComparedCase& one : comparison.cases) {
    const Record& record = *(one.after.record ? one.after : one.before).record;
    Record& outline = outlines.emplace_back();
    outline.workload = record.workload;
    outline.algorithm = record.algorithm;
    outline.input = record.input;
    outline.params = record.params;
    outline.measure = record.measure;
    outline.machine = record.machine;
  }
  return varying_keys(outlines);
}

}  // namespace

std::size_t Comparison::count(Verdict verdict) const {
  return std::count_if(cases.begin(), cases.end(),
                       [&](const ComparedCase& one) { return one.verdict == verdict; });
}

Comparison compare_runs(std::span<const Record> before, std::span<const Record> after,
                        double threshold) {
  Comparison comparison{match_cases(before, after), {}};
  const auto is_timed = [](const ComparedCase::Side& side) {
    return side.record && side.record->status == Status::ok;
  };
  std::vector<double> p_values;
  for (ComparedCase& one : comparison.cases) {
    if (!is_timed(one.before) || !is_timed(one.after)) continue;
    one.test = rank_test(one.before.samples, one.after.samples);
    if (one.test->interval) p_values.push_back(one.test->p_value);
  }
  const double cutoff = discovery_cutoff(p_values);
  for (ComparedCase& one : comparison.cases) one.verdict = verdict_on(one, cutoff, 1 + threshold);
  warn_of_other_machine(before, after, comparison.warnings);
  warn_of_other_limits(comparison);
  warn_of_other_inputs(comparison);
  return comparison;
}

std::string format_comparison(const Comparison& comparison) {
  const std::vector<std::string> keys = comparison_keys(comparison);
  Table table{"",
              {{"case"},
               {"time"},
               {"old ms", true},
               {"new ms", true},
               {"new/old", true},
               {"95% interval"},
               {"verdict"}},
              {}};
  std::string reasons;
  for (const ComparedCase& one : comparison.cases) {
    const Record& record = *(one.after.record ? one.after : one.before).record;
    const std::string label = case_label(record, keys);
    const Interval* interval = one.test && one.test->interval ? &*one.test->interval : nullptr;
    table.rows.push_back(
        {label, metric_of(record), side_text(one.before), side_text(one.after),
         one.test ? fmt::format("{:.3f}", one.test->ratio) : "",
         interval ? fmt::format("{:.3f} to {:.3f}", interval->low, interval->high) : "",
         verdict_names.at(static_cast<std::size_t>(one.verdict))});
    if (one.verdict != Verdict::now_fails) continue;
    reasons += fmt::format("{}: {}\n", label,
                           printable(record.message.substr(0, record.message.find('\n'))));
  }
  std::vector<std::string> counts;
  for (std::size_t verdict = 0; verdict < verdict_names.size(); ++verdict) {
    const std::size_t count = comparison.count(static_cast<Verdict>(verdict));
    if (count > 0) counts.push_back(fmt::format("{} {}", count, verdict_names.at(verdict)));
  }
  return fmt::format("{}\n{}{}: {}\n", format_table(table), reasons, outcome_of(comparison),
                     fmt::join(counts, ", "));
}

}  // namespace histofw
