// histofw grade SUBMISSIONS --experiment FILE --output DIR
#include <fmt/format.h>

#include <random>
#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/grade_files.hpp"
#include "report/terminal.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

int grade_submissions(const Arguments& arguments) {
  const ParsedFlags flags = parse_flags(arguments, grade_command().flags);
  const std::string experiment = flags.get("experiment").value_or("");
  const std::filesystem::path output = flags.get("output").value_or("");
  if (flags.positional.size() != 1 || experiment.empty() || output.empty()) {
    throw UsageError(
        "grade takes one folder or archive, as in: histofw grade handed-in --experiment FILE "
        "--output DIR");
  }
  std::uint32_t seed =
      Gradebook::earlier_seed(output, flags.has("resume")).value_or(std::random_device()());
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
