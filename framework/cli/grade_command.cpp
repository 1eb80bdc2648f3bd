// histofw grade SUBMISSIONS --experiment FILE --output DIR
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <random>
#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/grade_files.hpp"
#include "report/terminal.hpp"
#include "results/fastest.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// Points that the teacher may want to look at before handing them out.
void ask_for_attention(const GradedClass& graded) {
  std::set<std::string> disturbed;
  for (const Record& record : graded.yardstick_records) {
    if (had_busy_machine(record)) disturbed.insert(record.algorithm);
  }
  for (const GradedClass::Student& student : graded.students) {
    const Grade& grade = student.grade;
    if (std::ranges::any_of(grade.records, had_busy_machine))
      disturbed.insert(student.submission.name);
    if (grade.status != GradeStatus::missing && grade.status != GradeStatus::ambiguous) continue;
    print_prose(printable(
        fmt::format("note: no file of {} was graded: {}", student.submission.name, grade.message)));
  }
  if (graded.students.size() == 1 &&
      graded.students.front().grade.status == GradeStatus::ambiguous) {
    print_prose(printable(fmt::format("note: if {} holds the whole class, give grade that folder",
                                      graded.students.front().submission.name)));
  }
  if (disturbed.empty()) return;
  print_prose(printable(fmt::format(
      "warning: the machine was busy while {} ran, so ranks and points for speed may be wrong. "
      "When it is idle, add --resume to time them again.",
      fmt::join(disturbed, ", "))));
}

// Below this, the judge's margin is as long as the run.
void warn_of_short_times(const GradedClass& graded, const Exercise& exercise) {
  constexpr double shortest_ms = 0.05;
  for (const SpeedRule& rule : exercise.rules.speed) {
    if (rule.yardstick.empty() || graded.yardsticks.at(rule.yardstick).ms >= shortest_ms) continue;
    print_prose(printable(
        fmt::format("warning: the yardstick {} takes under {} ms. In so short a run, a submission "
                    "that reuses an earlier answer may not be caught. Use a larger input.",
                    rule.yardstick, shortest_ms)));
    return;
  }
}

int grade_submissions(const Arguments& arguments) {
  const ParsedFlags flags = parse_flags(arguments, grade_command().flags);
  const std::string experiment = flags.get("experiment").value_or("");
  const std::filesystem::path output = flags.get("output").value_or("");
  const char* lacking = flags.positional.size() != 1 ? "one folder or archive"
                        : experiment.empty()         ? "--experiment"
                        : output.empty()             ? "--output"
                                                     : nullptr;
  if (lacking != nullptr) {
    throw UsageError(fmt::format(
        "grade needs {}, as in: histofw grade handed-in --experiment FILE --output DIR", lacking));
  }
  const auto earlier_seed = Gradebook::earlier_seed(output, flags.has("resume"));
  if (flags.has("resume") && !earlier_seed)
    print_prose("note: " + in_quotes(output.string()) + " has no grades yet, so all are graded");
  std::uint32_t seed = earlier_seed.value_or(std::random_device()());
  if (const auto given = flags.get("seed")) seed = std::get<std::int64_t>(seed_key().parse(*given));
  const Exercise exercise(experiment, seed, show_event);

  const InterruptGuard guard;
  GradedClass graded;
  try {
    graded = grade_class(
        exercise, {flags.positional.front(), output, seed, !flags.has("noSandbox")}, show_event);
  } catch (const Interrupted&) {
    print_note("The finished grades are kept. To go on, add --resume");
    throw;
  }
  try {
    write_grade_files(graded, exercise, output);
  } catch (const UsageError& error) {
    throw UsageError(
        fmt::format("{}; the finished grades are kept, and --resume goes on", error.what()));
  }
  fmt::print("{}", format_table(grades_overview(graded, exercise), output_width()));
  print_note(
      fmt::format("Grades: {} (seed {})", printable((output / "grades.csv").string()), seed));
  ask_for_attention(graded);
  warn_of_short_times(graded, exercise);
  std::set<std::string> causes;
  for (const GradedClass::Student& student : graded.students) {
    if (student.grade.status == GradeStatus::not_run) causes.insert(student.grade.message);
  }
  if (causes.empty()) return exit_ok;
  print_prose("warning: those marked notRun have no grade yet; --resume tries them again:");
  for (const std::string& cause : causes) print_prose("  " + printable(cause));
  return exit_case_failed;
}

}  // namespace

Command grade_command() {
  using Kind = Flag::Kind;
  return {
      "grade",
      "grade SUBMISSIONS --experiment FILE --output DIR [FLAGS]",
      "Check, time and rank students' submissions, each in a sandbox",
      {{"experiment", Kind::value, "FILE",
        "The inputs, the solutions to compare with, and the points"},
       {"output", Kind::value, "DIR", "Folder for grades.csv, the leaderboard and the feedback"},
       {"resume", Kind::bare, "", "Grade only new and changed submissions"},
       {"seed", Kind::value, "N", "Picks the inputs (default: a new random one)"},
       {"noSandbox", Kind::bare, "", "Go without bubblewrap: submissions get all your rights"}},
      grade_submissions};
}

}  // namespace histofw
