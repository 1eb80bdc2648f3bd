#include "cli/grade_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "cli/console.hpp"
#include "report/files/exports.hpp"
#include "report/files/page.hpp"
#include "results/describe.hpp"
#include "results/fastest.hpp"
#include "results/figures.hpp"
#include "results/record_json.hpp"
#include "results/results_file.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

using GradedStudent = GradedClass::Student;

std::string time_cell(std::optional<double> ms) { return ms ? format_figure(*ms) : ""; }
std::string rank_cell(int rank) { return rank == 0 ? "" : std::to_string(rank); }
std::string points_cell(std::optional<double> points) {
  return points ? fmt::format("{:.10g}", *points) : "";
}
std::string share_cell(const Pace& pace) {
  return pace.limit_share ? fmt::format("{:.1f}", *pace.limit_share) : "";
}
std::string feedback_file(const std::string& key) { return "feedback/" + key + ".html"; }

std::string grades_csv(const GradedClass& graded) {
  std::string text =
      "submission,status,ms,rank,points,limitShare,limit,id,late,file,message,feedback\n";
  for (const auto& [who, grade, pace, rank, points] : graded.students) {
    std::vector<std::string> cells = {who.name,
                                      grade_status_name(grade.status),
                                      time_cell(pace.ms),
                                      rank_cell(rank),
                                      points_cell(points),
                                      share_cell(pace),
                                      pace.limit_name,
                                      who.id,
                                      who.is_late ? "late" : "",
                                      grade.source,
                                      first_line_of(grade.message),
                                      feedback_file(who.key)};
    for (std::string& cell : cells) cell = csv_text(printable(cell));
    text += fmt::format("{}\n", fmt::join(cells, ","));
  }
  return text;
}

std::string how_times_are_taken(const Exercise& exercise) {
  return fmt::format(
      "Each time is the median time of {}{}. A yardstick is a solution of the teacher's. The limit "
      "is the speed of the hardware; data in a cache can pass it.",
      exercise.metric == "total" ? "prepare, run and finalize together"
                                 : "one call of the solution, without copies to or from a GPU",
      exercise.inputs.size() > 1 ? ", and the first column of times is their geometric mean"
                                 : ", with " + exercise.label_of(exercise.inputs[0]));
}

// The students that have a time, among the yardsticks.
Table times_table(const std::vector<const GradedStudent*>& students, const GradedClass& graded,
                  const Exercise& exercise) {
  Table table{"", {{"rank", true}, {"name"}, {exercise.metric + " ms", true}}, {}};
  const bool has_limit = exercise.workload->device_limit.has_value();
  const bool has_several = exercise.inputs.size() > 1;
  if (has_limit) table.headings.insert(table.headings.end(), {{"% of limit", true}, {"limit"}});
  for (const Settings& input : exercise.inputs) {
    if (has_several) table.headings.push_back({exercise.label_of(input), true});
  }
  std::multimap<double, std::vector<std::string>> by_time;
  const auto add = [&](const std::string& rank, const std::string& name, const Pace& pace) {
    if (std::ranges::none_of(pace.input_ms, &std::optional<double>::has_value)) return;
    std::vector<std::string> row = {rank, name, time_cell(pace.ms)};
    if (has_limit) row.insert(row.end(), {share_cell(pace), pace.limit_name});
    if (has_several) std::ranges::transform(pace.input_ms, std::back_inserter(row), time_cell);
    by_time.emplace(pace.ms.value_or(1e300), row);
  };
  for (const GradedStudent* one : students)
    add(rank_cell(one->rank), one->submission.name, one->pace);
  for (const auto& [name, pace] : graded.yardsticks) add("yardstick", name, pace);
  for (const auto& [ms, row] : by_time) table.rows.push_back(row);
  return table;
}

// It may be shown to the class, so it has no points and names nobody who failed.
Page leaderboard_page(const GradedClass& graded, const Exercise& exercise,
                      const std::vector<Record>& records) {
  std::vector<const GradedStudent*> everyone;
  std::map<GradeStatus, int> counts;
  for (const GradedStudent& one : graded.students) {
    everyone.push_back(&one);
    ++counts[one.grade.status];
  }
  Table statuses{"All submissions", {{"status"}, {"count", true}}, {}};
  for (const auto& [status, count] : counts)
    statuses.rows.push_back({grade_status_name(status), std::to_string(count)});
  Page page{exercise.name + ": leaderboard",
            {Page::Paragraph{how_times_are_taken(exercise) +
                             " A submission shares the rank of that rank's fastest, if the two are "
                             "too close to tell apart."},
             times_table(everyone, graded, exercise), statuses}};
  if (!records.empty()) page.blocks.emplace_back(Page::Paragraph{describe_hardware(records)});
  return page;
}

void add_feedback_card(Page& page, const std::string& subject, const std::string& text) {
  Page::Card card{subject, {}};
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) card.lines.push_back(line);
  if (!card.lines.empty()) page.blocks.emplace_back(std::move(card));
}

Table points_table(const GradedStudent& student, const GradedClass& graded,
                   const GradingRules& rules) {
  Table table{"Points", {{"for"}, {"earned", true}, {"of", true}}, {}};
  double most = 0;
  const auto add = [&](const std::string& what, bool is_earned, double points) {
    table.rows.push_back({what, points_cell(is_earned ? points : 0), points_cell(points)});
    most += points;
  };
  if (rules.correct) add("right answers", student.grade.is_right(), *rules.correct);
  for (const SpeedRule& rule : rules.speed) {
    add(rule.yardstick.empty()
            ? fmt::format("at least {:g}% of the limit", rule.limit_share)
            : fmt::format("at most {:g} times the time of {}", rule.time_ratio, rule.yardstick),
        meets(student.pace, rule, graded.yardsticks), rule.points);
  }
  table.rows.push_back({"in all", points_cell(student.points), points_cell(most)});
  return table;
}

Table cases_table(const Grade& grade, const Exercise& exercise) {
  Table table{"Your cases", {{"input"}, {"parameters"}, {"status"}}, {}};
  const std::vector<std::string> phases = {"prepare", "kernel", "finalize", "total"};
  for (const std::string& phase : phases) table.headings.push_back({figure_heading(phase), true});
  table.headings.push_back({"warnings"});
  for (const Record& record : grade.records) {
    Settings params = record.params;
    params.erase(compiler_flags_name);  // these may hold the teacher's paths
    std::vector<std::string>& row = table.rows.emplace_back();
    row = {exercise.label_of(record.input), format_settings(params),
           flag_of(record).empty() ? status_name(record.status) : "flagged"};
    for (const std::string& phase : phases) row.push_back(time_cell(figure_of(record, phase)));
    row.push_back(key_text(record, "record.warnings"));
  }
  return table;
}

Page feedback_page(const GradedStudent& student, const GradedClass& graded,
                   const Exercise& exercise) {
  const Grade& grade = student.grade;
  Page page{fmt::format("{}: {}", exercise.name, student.submission.name), {}};
  std::string summary;
  if (!grade.source.empty()) summary += printable(grade.source) + " was graded.\n";
  if (grade.checked > 0) summary += fmt::format("Edge cases passed: {}\n", grade.checked);
  if (student.rank > 0) {
    summary += fmt::format(
        "It takes {} ms, which is rank {} of {}.\n", time_cell(student.pace.ms), student.rank,
        std::ranges::count_if(graded.students, [](const auto& one) { return one.rank > 0; }));
  }
  if (grade.status == GradeStatus::flagged)
    summary += "Its answers are right, but its time cannot be believed and earns no rank.\n";
  add_feedback_card(page, "Status: " + grade_status_name(grade.status), summary + grade.message);
  add_feedback_card(page, grade.repeat.empty() ? "The failing input" : "The smallest failing input",
                    grade.failing_input);
  add_feedback_card(page, "What it printed there", grade.printed);
  add_feedback_card(page, "To see it again", grade.repeat);
  if (student.points) page.blocks.emplace_back(points_table(student, graded, exercise.rules));
  if (grade.records.empty()) return page;
  page.blocks.emplace_back(Page::Heading{"Times"});
  page.blocks.emplace_back(Page::Paragraph{how_times_are_taken(exercise)});
  if (student.rank > 0) page.blocks.emplace_back(times_table({&student}, graded, exercise));
  page.blocks.emplace_back(cases_table(grade, exercise));
  page.blocks.emplace_back(Page::Paragraph{describe_hardware(grade.records)});
  return page;
}

std::vector<Record> records_of_class(const GradedClass& graded, const Exercise& exercise) {
  std::vector<Record> records = graded.yardstick_records;
  for (const GradedStudent& student : graded.students) {
    const Submission& who = student.submission;
    for (Record record : student.grade.records) {
      record.algorithm = who.name + (graded.yardsticks.contains(who.name) ? " (submission)" : "");
      record.origin = std::filesystem::absolute(who.parts.front().path).lexically_normal();
      records.push_back(std::move(record));
    }
  }
  for (Record& record : records) record.experiment = exercise.name;
  return records;
}

}  // namespace

Table grades_overview(const GradedClass& graded, const Exercise& exercise) {
  Table table{
      "", {{"submission"}, {"status"}, {exercise.metric + " ms", true}, {"rank", true}}, {}};
  if (exercise.rules.gives_points()) table.headings.push_back({"points", true});
  for (const auto& [who, grade, pace, rank, points] : graded.students) {
    table.rows.push_back({who.name, grade_status_name(grade.status), time_cell(pace.ms),
                          rank_cell(rank), points_cell(points)});
    table.rows.back().resize(table.headings.size());
  }
  return table;
}

void write_grade_files(const GradedClass& graded, const Exercise& exercise,
                       const std::filesystem::path& folder) {
  const std::vector<Record> records = records_of_class(graded, exercise);
  OutputFile(folder / "grades.csv").write(grades_csv(graded));
  OutputFile(folder / "leaderboard.html")
      .write(page_as_html(leaderboard_page(graded, exercise, records)));
  OutputFile(folder / results_file_name).write([&](const File& file) {
    for (const Record& record : records) file.write(format_record(record) + '\n');
  });
  create_folder(folder / "feedback");
  std::vector<std::string> gone = graded.book->keys();
  for (const GradedStudent& student : graded.students) {
    OutputFile(folder / feedback_file(student.submission.key))
        .write(page_as_html(feedback_page(student, graded, exercise)));
    std::erase(gone, student.submission.key);
  }
  for (const std::string& key : gone) {
    std::filesystem::remove(folder / feedback_file(key));
    print_prose(
        fmt::format("note: {} was graded earlier, but is not among the submissions now, so it is "
                    "left out of grades.csv",
                    in_quotes(key)));
  }
}

}  // namespace histofw
