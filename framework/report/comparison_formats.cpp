#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "report/comparison.hpp"
#include "report/markdown.hpp"
#include "report/terminal.hpp"
#include "results/describe.hpp"
#include "results/fastest.hpp"
#include "results/record_json.hpp"
#include "results/varying_keys.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr std::array verdict_names{"faster",    "slower",    "same",        "unsure",
                                   "now fails", "now works", "flagged",     "default changed",
                                   "skipped",   "not timed", "only in OLD", "only in NEW"};
constexpr std::array conclusion_names{"No regression", "Inconclusive", "Nothing compared",
                                      "REGRESSION"};
// Scripts rely on these, while the words above may change.
constexpr std::array verdict_tokens{"faster",   "slower",   "same",      "unsure",
                                    "nowFails", "nowWorks", "flagged",   "defaultChanged",
                                    "skipped",  "notTimed", "onlyInOld", "onlyInNew"};
constexpr std::array conclusion_tokens{"noRegression", "inconclusive", "nothingCompared",
                                       "regression"};

const char* name_of(Verdict verdict) { return verdict_names.at(static_cast<std::size_t>(verdict)); }

std::vector<std::string> labels_of(const Comparison& comparison) {
  std::vector<Record> outlines;
  outlines.reserve(comparison.cases.size());
  for (const ComparedCase& one : comparison.cases) outlines.push_back(one.outline);
  const std::vector<std::string> keys = varying_keys(outlines);
  std::vector<std::string> labels;
  labels.reserve(outlines.size());
  for (const Record& outline : outlines) labels.push_back(case_label(outline, keys));
  return labels;
}

std::optional<double> side_ms(const ComparedCase& one, const ComparedCase::Side& side) {
  if (one.times) return &side == &one.before ? one.times->old_ms() : one.times->new_ms();
  const Record* record = side.record();
  if (!record || record->status != Status::ok) return std::nullopt;
  return record->ms.at(metric_of(*record)).median;
}

std::string side_text(const ComparedCase& one, const ComparedCase::Side& side) {
  if (const auto ms = side_ms(one, side)) return format_figure(*ms);
  return side.runs.empty() ? "" : status_name(side.record()->status);
}

// What the verdict alone does not say.
std::string reason_for(const ComparedCase& one) {
  std::vector<std::string> parts;
  if (!one.changed_defaults.empty()) parts.push_back("default changed: " + one.changed_defaults);
  for (const auto& [name, record] :
       {std::pair{"OLD", one.before.record()}, std::pair{"NEW", one.after.record()}}) {
    if (record && !flag_of(*record).empty())
      parts.push_back(fmt::format("{} is flagged '{}'", name, flag_of(*record)));
  }
  if (const Record* now = one.after.record(); now && is_failure(now->status))
    parts.push_back(printable(first_line_of(now->message)));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string last_line(const Comparison& comparison) {
  std::vector<std::string> counts;
  for (std::size_t verdict = 0; verdict < verdict_names.size(); ++verdict) {
    const std::size_t count = comparison.count(static_cast<Verdict>(verdict));
    if (count > 0) counts.push_back(fmt::format("{} {}", count, verdict_names.at(verdict)));
  }
  const bool are_identical =
      comparison.conclusion() != Conclusion::nothing_compared &&
      std::all_of(comparison.cases.begin(), comparison.cases.end(), [](const ComparedCase& one) {
        return one.has_identical_plugins() || one.verdict == Verdict::skipped;
      });
  return fmt::format("{}: {}{}",
                     conclusion_names.at(static_cast<std::size_t>(comparison.conclusion())),
                     fmt::join(counts, ", "), are_identical ? "; the plugins are identical" : "");
}

Table comparison_table(const Comparison& comparison, std::vector<std::string>& reasons) {
  Table table{"",
              {{"case"},
               {"time", false, "metric"},
               {"old ms", true, "kernel"},
               {"new ms", true, "kernel"},
               {"new/old", true},
               {"95% interval"},
               {"verdict"}},
              {}};
  const std::vector<std::string> labels = labels_of(comparison);
  for (const ComparedCase& one : comparison.cases) {
    const std::string& label = labels[table.rows.size()];
    const Interval* interval =
        one.times && one.times->test().interval ? &*one.times->test().interval : nullptr;
    table.rows.push_back(
        {label, metric_of(one.outline), side_text(one, one.before), side_text(one, one.after),
         one.times ? fmt::format("{:.3f}", one.times->test().ratio) : "",
         interval ? fmt::format("{:.3f} to {:.3f}", interval->low, interval->high) : "",
         name_of(one.verdict)});
    if (const std::string reason = reason_for(one); !reason.empty())
      reasons.push_back(label + ": " + reason);
  }
  return table;
}

nlohmann::json side_json(const ComparedCase& one, const ComparedCase::Side& side) {
  if (side.runs.empty()) return nullptr;
  nlohmann::json json = {{"status", status_name(side.record()->status)},
                         {"origin", side.record()->origin},
                         {"runs", side.runs.size()}};
  if (const auto ms = side_ms(one, side)) json["ms"] = *ms;
  return json;
}

}  // namespace

std::string comparison_as_text(const Comparison& comparison, std::optional<std::size_t> width) {
  std::vector<std::string> lines;
  const Table table = comparison_table(comparison, lines);
  lines.push_back(last_line(comparison));
  return fmt::format(
      "{}\n{}\n", format_table(table, width),
      word_wrapped(fmt::format("{}", fmt::join(lines, "\n")), width.value_or(SIZE_MAX), 2));
}

std::string comparison_as_markdown(const Comparison& comparison) {
  std::vector<std::string> lines = comparison.warnings;
  std::string text = markdown_table(comparison_table(comparison, lines)) + '\n';
  for (const std::string& line : lines) text += "- " + markdown_text(line) + '\n';
  return fmt::format("{}{}**{}**\n", text, lines.empty() ? "" : "\n", last_line(comparison));
}

std::string comparison_as_json(const Comparison& comparison) {
  const std::vector<std::string> labels = labels_of(comparison);
  nlohmann::json cases = nlohmann::json::array();
  for (const ComparedCase& one : comparison.cases) {
    nlohmann::json json = {{"case", labels[cases.size()]},
                           {"workload", one.outline.workload},
                           {"algorithm", one.outline.algorithm},
                           {"params", settings_to_json(one.outline.params)},
                           {"input", settings_to_json(one.outline.input)},
                           {"metric", metric_of(one.outline)},
                           {"old", side_json(one, one.before)},
                           {"new", side_json(one, one.after)},
                           {"identicalPlugins", one.has_identical_plugins()},
                           {"verdict", verdict_tokens.at(static_cast<std::size_t>(one.verdict))},
                           {"reason", reason_for(one)}};
    if (one.times) {
      const RatioTest& test = one.times->test();
      json["ratio"] = test.ratio;
      if (test.interval) json["interval"] = {test.interval->low, test.interval->high};
    }
    cases.push_back(std::move(json));
  }
  return json_line(
             {{"outcome", conclusion_tokens.at(static_cast<std::size_t>(comparison.conclusion()))},
              {"summary", last_line(comparison)},
              {"threshold", comparison.threshold},
              {"warnings", comparison.warnings},
              {"cases", std::move(cases)}}) +
         '\n';
}

}  // namespace histofw
