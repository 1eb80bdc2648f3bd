#include "grading/suite_run.hpp"

#include <fmt/format.h>

#include "compiler/cache.hpp"
#include "compiler/python_source.hpp"
#include "grading/examiner.hpp"
#include "results/fastest.hpp"
#include "support/build_info.hpp"
#include "support/checksum.hpp"
#include "support/interrupt.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

// One grade that a suite wants: that of an attempt, or else that of a yardstick.
struct SuiteEntry {
  SuiteEntry(const Suite& suite, const SuiteProblem& problem, const Submission& attempt)
      : SuiteEntry(suite, problem, attempt.name) {
    key = attempt.key;
    for (const Submission::Part& part : attempt.parts) add(part.path);
  }

  SuiteEntry(const Suite& suite, const SuiteProblem& problem, const std::string& yardstick)
      : key(checksum_of_text(problem.name + "\n\n" + yardstick)),
        basis{
            fmt::format("{} {} {}", build_info.version, suite.uses_sandbox, suite.settings_text)} {
    add(problem.file);
    if (problem.file.filename() == task_file_name) add(problem.file.parent_path() / "reference.py");
  }

  void add(const fs::path& file) {
    std::error_code absent;
    if (fs::is_regular_file(file, absent)) basis.files += ' ' + checksum_of_file(file);
  }

  std::string key;
  Gradebook::Basis basis;
};

// It may be in any share's book, since the shares of an earlier run may have been others.
Grade stored_grade(const Suite& suite, const SuiteEntry& entry) {
  Grade found{GradeStatus::not_run, "it has not run yet"};
  std::error_code absent;
  for (const fs::path& book : fs::directory_iterator(suite.books(), absent)) {
    const auto grade = Gradebook::read(book, entry.key, entry.basis, ignore_event);
    if (grade && found.status == GradeStatus::not_run) found = *grade;
  }
  return found;
}

class SuiteRunner {
 public:
  SuiteRunner(const Suite& suite, const fs::path& folder, const Listener& listener)
      : suite_(suite),
        tell_(listener),
        book_(folder, seed, {}, listener),
        sandbox_(suite.uses_sandbox ? GradingSandbox::Kind::bubblewrap : GradingSandbox::Kind::none,
                 {}, hidden()) {}

  void run(const SuiteProblem& problem, const std::string& place) {
    exercise_.reset();
    fault_.reset();
    bool any_is_right = false;
    for (const Submission& attempt : problem.attempts) {
      const Grade grade = settle(problem, {suite_, problem, attempt}, place + attempt.name,
                                 [&] { return examine(attempt); });
      any_is_right = any_is_right || grade.is_right();
    }
    std::vector<std::string> wanted = any_is_right ? suite_.yardsticks : std::vector<std::string>();
    if (!suite_.own_solution.empty()) wanted = {suite_.own_solution};
    for (const std::string& name : wanted)
      settle(problem, {suite_, problem, name}, place + name, [&] { return time_yardstick(name); });
  }

  bool has_problem() const { return exercise_.has_value(); }

  // The settings that no problem so far has had a key for.
  std::set<std::string> unused;

 private:
  static constexpr std::uint32_t seed = 1;

  GradingSandbox::Paths hidden() const {
    GradingSandbox::Paths paths = suite_.hidden;
    paths.insert(paths.end(), {suite_.output, cache_});
    return paths;
  }

  Grade settle(const SuiteProblem& problem, const SuiteEntry& entry, const std::string& label,
               const std::function<Grade()>& make) {
    throw_if_interrupted();
    Grade grade = stored_grade(suite_, entry);
    if (grade.status != GradeStatus::not_run) return grade;
    tell_(event::Activity{printable(label)});
    try {
      if (!exercise_ && !fault_) open(problem);
      if (!fault_) grade = make();
    } catch (const UsageError& error) {
      fault_ = message_of(error);
    } catch (const WorkerLost& lost) {
      fault_ = "the judge failed " + lost.message;
    }
    if (fault_) grade = {GradeStatus::not_run, *fault_};
    book_.store(entry.key, entry.basis, grade);
    tell_(
        event::Milestone{printable(fmt::format("{}: {}", label, grade_status_name(grade.status)))});
    return grade;
  }

  void open(const SuiteProblem& problem) {
    Document document = read_document(nullptr);
    document.top.workload = command_line_text(problem.file);
    if (Recipe{problem.file}.is_python())
      document.top.algorithms =
          command_line_assignment("algorithm", "[builtin:reference, builtin:compiled]", true).value;
    exercise_.emplace(problem.file, document, suite_.settings, tell_);
    // KernelBench's tests only repeat the timed input with other seeds.
    exercise_->rules.tries_edge_cases = exercise_->workload->suite != "KernelBench";
    exercise_->rules.compile_seconds = 300;
    for (const std::string& name : exercise_->taken_settings) unused.erase(name);
  }

  Grade examine(const Submission& attempt) {
    const TemporaryFolder scratch(cache_);
    const Staged staged =
        stage_submission(attempt, attempt.parts.front().name, scratch.path(), sandbox_);
    if (staged.refusal) return *staged.refusal;
    const Builds builds =
        build_submissions({&staged}, *exercise_, sandbox_, timer_.hardware()).front();
    return Examiner(*exercise_, sandbox_, timer_, seed).examine(staged, builds);
  }

  Grade time_yardstick(const std::string& name) {
    Grade grade{GradeStatus::skipped, "only a problem in Python has it"};
    for (const Case& one : exercise_->yardsticks) {
      if (one.plugin->entry != name) continue;
      const Record& record =
          grade.records.emplace_back(time_for_grading(timer_, one, exercise_->metric));
      const std::string flag = flag_of(record);
      grade.status =
          flag.empty() ? grade_status_of(record.status, record.culprit) : GradeStatus::flagged;
      grade.message = flag.empty() ? record.message : flag + ": " + record.warnings.at(flag);
      if (grade.status != GradeStatus::ok) break;
    }
    return grade;
  }

  const Suite& suite_;
  const Listener& tell_;
  const fs::path cache_ = fs::canonical(Cache::folder());
  Gradebook book_;
  GradingSandbox sandbox_;
  Executor timer_{Mode::timed, tell_};
  std::optional<Exercise> exercise_;
  std::optional<std::string> fault_;  // of the problem, which then stops all its attempts
};

}  // namespace

void run_suite(const Suite& suite, int first, int shares, const Listener& tell) {
  // What a solution prints stays in its grade.
  const Listener quietly = [&](const Event& event) {
    if (!std::holds_alternative<event::Printed>(event)) tell(event);
  };
  SuiteRunner runner(suite, suite.books() / fmt::format("{}-of-{}", first + 1, shares), quietly);
  for (const Assignment& one : suite.settings) runner.unused.insert(one.name());
  bool has_run = false;
  for (std::size_t index = first; index < suite.problems.size(); index += shares) {
    const SuiteProblem& problem = suite.problems[index];
    runner.run(problem,
               fmt::format("[{}/{}] {}, ", index + 1, suite.problems.size(), problem.name));
    has_run = has_run || runner.has_problem();
  }
  for (const std::string& name : has_run ? runner.unused : std::set<std::string>())
    tell(event::Warning{fmt::format("no problem that ran has the key {}", in_quotes(name))});
}

Pace pace_of(const Grade& grade) {
  if (grade.status != GradeStatus::ok || grade.records.empty()) return {};
  std::set<Settings> inputs;
  for (const Record& record : grade.records) inputs.insert(record.input);
  return pace_of(grade.records, {inputs.begin(), inputs.end()},
                 format_value(grade.records.front().measure.at("metric")));
}

std::vector<SuiteRow> read_suite(const Suite& suite) {
  std::vector<SuiteRow> rows;
  for (const SuiteProblem& problem : suite.problems) {
    std::map<std::string, Grade> yardsticks;
    for (const std::string& name : suite.yardsticks)
      yardsticks[name] = stored_grade(suite, {suite, problem, name});
    const auto add = [&](const std::string& solution, const Grade& grade) {
      rows.push_back({problem.name, solution, grade, pace_of(grade), yardsticks});
    };
    for (const Submission& attempt : problem.attempts)
      add(attempt.name, stored_grade(suite, {suite, problem, attempt}));
    if (!suite.own_solution.empty()) {
      add(suite.own_solution, stored_grade(suite, {suite, problem, suite.own_solution}));
    } else if (problem.attempts.empty()) {
      add("", {GradeStatus::missing, "no solution has this problem's name"});
    }
  }
  return rows;
}

}  // namespace histofw
