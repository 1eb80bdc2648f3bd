#include "cli/suite_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <regex>
#include <set>

#include "cli/console.hpp"
#include "report/files/exports.hpp"
#include "report/files/page.hpp"
#include "report/terminal.hpp"
#include "results/describe.hpp"
#include "results/record_json.hpp"
#include "results/results_file.hpp"
#include "results/time_change.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

using SuiteRows = std::vector<SuiteRow>;

Pace yardstick_pace(const SuiteRow& row, const std::string& name) {
  return row.yardsticks.contains(name) ? pace_of(row.yardsticks.at(name)) : Pace();
}

// By more than the noise.
bool is_faster(const SuiteRow& row, const std::string& yardstick) {
  const Pace other = yardstick_pace(row, yardstick);
  if (!row.pace.ms || !other.ms || row.pace.timings.size() != other.timings.size()) return false;
  std::vector<TimeChange> changes;
  for (std::size_t at = 0; at < other.timings.size(); ++at)
    changes.emplace_back(row.pace.timings[at], other.timings[at]);
  const Lead lead(changes);
  return lead.is_clear && lead.ratio > 1;
}

Table attempts_table(const SuiteRows& rows) {
  Table table{"Each attempt",
              {{"problem"},
               {"solution"},
               {"status"},
               {"ms", true},
               {"referenceMs", true},
               {"speedup", true},
               {"compiledMs", true},
               {"speedupOverCompiled", true},
               {"warnings"},
               {"message"}},
              {}};
  for (const SuiteRow& row : rows) {
    std::vector<std::string>& cells = table.rows.emplace_back();
    cells = {row.problem, row.solution, grade_status_name(row.grade.status),
             row.pace.ms ? format_figure(*row.pace.ms) : ""};
    for (const char* name : {"reference", "compiled"}) {
      const std::optional<double> ms = yardstick_pace(row, name).ms;
      cells.push_back(ms ? format_figure(*ms) : "");
      cells.push_back(ms && row.pace.ms ? format_figure(*ms / *row.pace.ms) : "");
    }
    std::set<std::string> warnings;
    for (const Record& record : row.grade.records) {
      for (const auto& warning : record.warnings) warnings.insert(warning.first);
    }
    cells.push_back(fmt::format("{}", fmt::join(warnings, "; ")));
    std::string message = row.grade.message.substr(0, 2000);
    if (!row.grade.failing_input.empty()) message += "\nThe input: " + row.grade.failing_input;
    cells.push_back(printable(std::regex_replace(message, std::regex(R"(\s*\n\s*)"), " | ")));
  }
  return table;
}

Table shares_table(const SuiteRows& rows, const Suite& suite) {
  Table table{"", {{""}, {"problems", true}, {"%", true}, {"attempts", true}, {"%", true}}, {}};
  const auto attempts =
      std::ranges::count_if(rows, [](const SuiteRow& row) { return !row.solution.empty(); });
  const auto add = [&](const std::string& what,
                       const std::function<bool(const SuiteRow&)>& counts) {
    std::set<std::string> problems;
    std::ptrdiff_t count = 0;
    for (const SuiteRow& row : rows) {
      if (counts(row)) problems.insert(row.problem);
      count += counts(row) && !row.solution.empty();
    }
    const auto percent = [](std::ptrdiff_t part, std::ptrdiff_t whole) {
      return fmt::format(
          "{:.1f}", 100.0 * static_cast<double>(part) / std::max(static_cast<double>(whole), 1.0));
    };
    table.rows.push_back({what, std::to_string(problems.size()),
                          percent(std::ssize(problems), std::ssize(suite.problems)),
                          std::to_string(count), percent(count, attempts)});
  };
  add("all", [](const SuiteRow&) { return true; });
  add("right", [](const SuiteRow& row) { return row.grade.is_right(); });
  for (const std::string& name :
       suite.own_solution.empty() ? suite.yardsticks : std::vector<std::string>())
    add("right, and faster than " + name,
        [&](const SuiteRow& row) { return is_faster(row, name); });
  return table;
}

std::string cause_in(const Grade& grade) {
  const auto says = [&](const char* text) { return grade.message.find(text) != std::string::npos; };
  if (grade.status == GradeStatus::compile_error) return "it does not compile";
  if (says("`--precision")) return "the answer is less exact than allowed";
  if (says("the input changed")) return "the answer is right only on the first input";
  if (says("values of") && grade.status == GradeStatus::wrong) return "the values are wrong";
  // Numbers, and what follows the name of an exception, would set every message apart.
  static const std::regex details(R"((Error|Exception|time|limit): .*)");
  static const std::regex number(R"(\b[\d.]*\d\b)");
  return std::regex_replace(
      std::regex_replace(first_line_of(grade.message).substr(0, 100), details, "$1"), number, "N");
}

Table causes_table(const SuiteRows& rows) {
  std::map<std::pair<std::string, std::string>, int> counts;
  for (const SuiteRow& row : rows) {
    if (row.grade.status != GradeStatus::ok)
      ++counts[{grade_status_name(row.grade.status), cause_in(row.grade)}];
  }
  std::multimap<int, std::vector<std::string>, std::greater<>> by_count;
  for (const auto& [cause, count] : counts)
    by_count.emplace(count, std::vector{std::to_string(count), cause.first, cause.second});
  Table table{"Causes of the failures", {{"count", true}, {"status"}, {"cause"}}, {}};
  for (const auto& [count, row] : by_count) table.rows.push_back(row);
  return table;
}

std::string table_as_csv(const Table& table) {
  std::vector<std::vector<std::string>> lines(1);
  for (const Table::Heading& heading : table.headings) lines.front().push_back(heading.text);
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::string text;
  for (std::vector<std::string>& cells : lines) {
    for (std::string& cell : cells) cell = csv_text(printable(cell));
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

std::vector<Record> records_of_suite(const SuiteRows& rows) {
  std::vector<Record> records;
  std::set<std::pair<std::string, std::string>> seen;
  const auto add = [&](const std::string& problem, const std::string& solution,
                       const Grade& grade) {
    if (!seen.emplace(problem, solution).second) return;
    for (Record record : grade.records) {
      std::tie(record.workload, record.algorithm) = std::tie(problem, solution);
      if (record.origin != "built-in") record.origin.clear();  // it was a copy
      records.push_back(std::move(record));
    }
  };
  for (const SuiteRow& row : rows) {
    add(row.problem, row.solution, row.grade);
    for (const auto& [name, grade] : row.yardsticks) add(row.problem, name, grade);
  }
  return records;
}

}  // namespace

bool report_suite(const Suite& suite) {
  const SuiteRows rows = read_suite(suite);
  const std::vector<Record> records = records_of_suite(rows);
  const Table shares = shares_table(rows, suite);
  const Table causes = causes_table(rows);
  const Table attempts = attempts_table(rows);
  Page page{
      "histofw suite",
      {Page::Paragraph{
           "A problem counts if any of its attempts does. Faster means by more than the noise."},
       shares}};
  if (!causes.rows.empty()) page.blocks.emplace_back(causes);
  page.blocks.emplace_back(attempts);
  if (!records.empty()) page.blocks.emplace_back(Page::Paragraph{describe_hardware(records)});

  OutputFile(suite.output / "suite.csv").write(table_as_csv(attempts));
  OutputFile(suite.output / "suite.html").write(page_as_html(page));
  OutputFile(suite.output / results_file_name).write([&](const File& file) {
    for (const Record& record : records) file.write(format_record(record) + '\n');
  });
  fmt::print("{}", format_table(shares, output_width()));
  if (!causes.rows.empty()) fmt::print("\n{}", format_table(causes, output_width()));
  std::fflush(stdout);
  print_note(fmt::format("Results: {}, and beside it suite.csv",
                         printable((suite.output / "suite.html").string())));
  return std::ranges::none_of(
      rows, [](const SuiteRow& row) { return row.grade.status == GradeStatus::not_run; });
}

}  // namespace histofw
