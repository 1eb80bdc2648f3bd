#include "report/terminal.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "report/varying_keys.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xC0) != 0x80; });
}

// Keeps a message's own line breaks, and escapes all else that a terminal would obey.
std::string printable_lines(const std::string& text) {
  std::istringstream lines(text);
  std::string shown;
  for (std::string line; std::getline(lines, line);) shown += printable(line) + '\n';
  return shown;
}

// Cases with the same remark share one entry, so that a skipped sweep takes one line.
class Remarks {
 public:
  void add(const std::string& remark, const std::string& label) {
    std::vector<std::string>& labels = labels_[remark];
    if (labels.empty()) order_.push_back(remark);
    labels.push_back(label);
  }

  std::string text() const {
    constexpr std::size_t labels_shown = 6;
    std::string all;
    for (const std::string& remark : order_) {
      const std::span labels = labels_.at(remark);
      const std::size_t shown = std::min(labels.size(), labels_shown);
      all += fmt::format(
          "{}{}: {}", fmt::join(labels.first(shown), ", "),
          shown < labels.size() ? fmt::format(" and {} more", labels.size() - shown) : "",
          printable_lines(remark));
    }
    return all;
  }

 private:
  std::map<std::string, std::vector<std::string>> labels_;
  std::vector<std::string> order_;
};

std::string format_remarks(std::span<const Record> records) {
  const std::vector<std::string> keys = varying_keys(records);
  Remarks failures;
  Remarks warnings;
  for (const Record& record : records) {
    const std::string label = case_label(record, keys);
    if (record.status != Status::ok) {
      failures.add(status_name(record.status) + ": " + record.message, label);
    }
    for (const auto& [name, text] : record.warnings) {
      warnings.add(fmt::format("{}: {}", name, text), label);
    }
  }
  return warnings.text() + failures.text();
}

// An answer line such as "Test PASSED" speaks for the whole run, so one failure withholds it.
std::string format_answers(std::span<const Record> records) {
  std::vector<std::string> answers;
  for (const Record& record : records) {
    if (is_failure(record.status)) return {};
    if (!record.answer.empty() &&
        std::find(answers.begin(), answers.end(), record.answer) == answers.end()) {
      answers.push_back(record.answer);
    }
  }
  return printable_lines(fmt::format("{}", fmt::join(answers, "\n")));
}

}  // namespace

std::string format_table(const Table& table) {
  std::vector<std::vector<std::string>> lines(1);
  for (const Table::Heading& heading : table.headings) lines[0].push_back(heading.text);
  lines.insert(lines.end(), table.rows.begin(), table.rows.end());
  std::vector<std::size_t> widths(table.headings.size());
  for (auto& cells : lines) {
    for (std::size_t column = 0; column < widths.size(); ++column) {
      cells[column] = printable(cells[column]);
      widths[column] = std::max(widths[column], width_of(cells[column]));
    }
  }
  std::string text = table.title.empty() ? "" : printable(table.title) + '\n';
  for (const auto& cells : lines) {
    std::string line;
    for (std::size_t column = 0; column < widths.size(); ++column) {
      const std::string padding(widths[column] - width_of(cells[column]), ' ');
      line += table.headings[column].is_numeric ? padding + cells[column] : cells[column] + padding;
      line += "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string format_results(std::span<const Record> records) {
  if (records.empty()) return {};
  std::string text = format_table(overview_table(records));
  if (const std::string remarks = format_remarks(records); !remarks.empty()) text += '\n' + remarks;
  for (const TableSpec& spec : records.back().tables) {
    const Table table = build_table(spec, records);
    if (!table.rows.empty()) text += '\n' + format_table(table);
  }
  if (const std::string answers = format_answers(records); !answers.empty()) text += '\n' + answers;
  return text;
}

std::string format_course_lines(const Record& record) {
  if (record.status != Status::ok) {
    return fmt::format("{}\n{}{}", record.status == Status::skipped ? "SKIPPED" : "FAILED",
                       is_failure(record.status) ? status_name(record.status) + ": " : "",
                       printable_lines(record.message));
  }
  const auto ms = [&](const char* phase) { return format_figure(record.ms.at(phase).median); };
  return fmt::format("Preparations ... {} ms\nExecution ... {} ms\nFinalization ... {} ms\nOK\n",
                     ms("prepare"), ms("kernel"), ms("finalize"));
}

}  // namespace histofw
