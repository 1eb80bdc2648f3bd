// histofw grade SUBMISSIONS --experiment FILE --output DIR
#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "cli/commands.hpp"
#include "cli/grade_files.hpp"
#include "report/terminal.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/notes.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

int grade_submissions(const Arguments& arguments) {
  const ParsedFlags flags = parse_flags(arguments, grade_command().flags);
  const std::string experiment = flags.get("experiment").value_or("");
  const std::filesystem::path output = flags.get("output").value_or("");
  if (flags.positional.size() != 1 || experiment.empty() || output.empty()) {
    throw UsageError(
        "grade takes one folder, as in: histofw grade handed-in --experiment FILE --output DIR");
  }
  std::uint32_t seed =
      Gradebook::earlier_seed(output, flags.has("resume")).value_or(std::random_device()());
  if (const auto given = flags.get("seed")) seed = std::get<std::int64_t>(seed_key().parse(*given));
  const Exercise exercise(experiment, seed);

  const InterruptGuard guard;
  GradedClass graded;
  try {
    graded =
        grade_class(exercise, {flags.positional.front(), output, seed, !flags.has("noSandbox")});
  } catch (const Interrupted&) {
    print_note("The finished grades are kept. To go on, add --resume");
    throw;
  }
  write_grade_files(graded, exercise, output);
  fmt::print("{}", format_table(grades_overview(graded, exercise)));
  print_note(
      fmt::format("Grades: {} (seed {})", printable((output / "grades.csv").string()), seed));
  const auto not_run = std::ranges::find(graded.students, GradeStatus::not_run,
                                         [](const auto& student) { return student.grade.status; });
  if (not_run == graded.students.end()) return exit_ok;
  print_prose("warning: those marked notRun have no grade yet: " +
              printable(not_run->grade.message));
  return exit_case_failed;
}

}  // namespace

Command grade_command() {
  using Kind = Flag::Kind;
  return {
      "grade",
      "grade SUBMISSIONS --experiment FILE --output DIR [FLAGS]",
      "Check, time and rank students' submissions, each in a sandbox",
      {{"experiment", Kind::value, "FILE", "The inputs, the yardsticks and the points"},
       {"output", Kind::value, "DIR", "Folder for grades.csv, the leaderboard and the feedback"},
       {"resume", Kind::bare, "", "Grade only new and changed submissions"},
       {"seed", Kind::value, "N", "Picks the inputs (default: drawn for this grading)"},
       {"noSandbox", Kind::bare, "", "Go without bubblewrap: submissions get all your rights"}},
      grade_submissions};
}

}  // namespace histofw
