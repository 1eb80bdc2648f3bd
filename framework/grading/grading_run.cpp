#include "grading/grading_run.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "grading/archives.hpp"
#include "grading/disk_room.hpp"
#include "grading/edge_cases.hpp"
#include "grading/examiner.hpp"
#include "results/fastest.hpp"
#include "support/build_info.hpp"
#include "support/checksum.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/system.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

// Its bounds on time and memory may be raised later, for those that they stopped.
std::string case_without_bounds(const Case& one) {
  Settings measure = one.measure;
  measure.erase("timeout");
  measure.erase("memoryLimit");
  return fmt::format("{};{};{}\n", format_settings(one.params), format_settings(one.input.values),
                     format_settings(measure));
}

std::string bounds_of(const Exercise& exercise) {
  std::string bounds = std::to_string(exercise.rules.compile_seconds);
  for (const Case& one : exercise.outline) bounds += format_settings(one.measure);
  for (const fs::path& path : exercise.rules.visible) bounds += fs::canonical(path);
  return checksum_of_text(bounds);
}

// Changes with any of the teacher's files that a submission can see, such as a course's header.
std::string state_of_shown(const GradingSandbox::Paths& shown,
                           const GradingSandbox::Paths& hidden) {
  std::set<std::string> files;
  std::error_code ignored;
  const auto is_seen = [&](const fs::path& path) {
    return !is_litter(path) && std::ranges::none_of(hidden, [&](const fs::path& other) {
      return fs::equivalent(path, other, ignored);
    });
  };
  const auto add = [&](const fs::path& path) {
    if (!fs::is_regular_file(path, ignored)) return;
    files.insert(fmt::format("{} {} {}", path.string(), fs::file_size(path, ignored),
                             fs::last_write_time(path, ignored).time_since_epoch().count()));
  };
  for (const fs::path& place : shown) {
    const fs::path real = fs::canonical(place, ignored);
    add(real);
    for (fs::recursive_directory_iterator entry(real, fs::directory_options::skip_permission_denied,
                                                ignored);
         entry != fs::recursive_directory_iterator(); ++entry) {
      is_seen(*entry) ? add(*entry) : entry.disable_recursion_pending();
    }
  }
  return checksum_of_text(fmt::format("{}", fmt::join(files, "\n")));
}

Gradebook::Terms terms_of(const Exercise& exercise, bool uses_sandbox, Hardware& hardware) {
  const Workload& workload = *exercise.workload;
  std::set<std::string> cases;
  std::set<fs::path> files;
  for (const Case& one : exercise.outline) {
    cases.insert(case_without_bounds(one));
    for (const auto& [key, file] : one.input.files()) files.insert(file);
  }
  std::multiset<std::string> contents;
  for (const fs::path& file : files) contents.insert(checksum_of_file(file));
  const auto& cards = hardware.gpus().cards;
  const auto joined = [](const auto& texts) {
    return checksum_of_text(fmt::format("{}", fmt::join(texts, "")));
  };
  return {{"the experiment's list of cases", joined(cases)},
          {"the setting of edgeCases", exercise.rules.tries_edge_cases ? "true" : "false"},
          {"an input file", joined(contents)},
          {"the problem",
           workload.source.empty()
               ? workload.name
               : exercise.blank_plugin().compiler->result_with(workload.library)->checksum},
          {"the machine", fmt::format("{}, {} cores, {}", printable(cpu_model()), usable_cores(),
                                      cards.empty() ? "no GPU" : cards.front().name)},
          {"the release of histofw", build_info.version},
          {"the use of --noSandbox", uses_sandbox ? "no" : "yes"}};
}

// They are timed once, so that a later run moves no threshold, unless other work spoiled that time.
void time_yardsticks(GradedClass& graded, const Exercise& exercise, Executor& timer) {
  timer.expect(addresses_of(exercise.yardsticks));
  std::string basis;
  for (const Case& one : exercise.yardsticks)
    basis += one.plugin->name + case_without_bounds(one) + timer.checksums_of(one)["plugin"];
  basis = checksum_of_text(basis);
  const std::optional<Grade> earlier = graded.book->find(Gradebook::yardsticks_key, {basis});
  Grade timed = earlier.value_or(Grade{GradeStatus::ok});
  timed.records.resize(exercise.yardsticks.size());
  std::map<std::string, std::vector<Record>> by_name;
  std::map<std::string, std::string> faults;
  for (std::size_t index = 0; index < timed.records.size(); ++index) {
    Record& record = timed.records[index];
    if (record.status != Status::ok || had_busy_machine(record)) {
      timer.tell(event::Activity{"timing the yardstick " +
                                 printable(exercise.yardsticks[index].plugin->name)});
      record = time_for_grading(timer, exercise.yardsticks[index], exercise.metric);
    }
    if (!is_trusted(record))
      faults[record.algorithm] = record.status == Status::ok ? flag_of(record) : record.message;
  }
  graded.book->store(Gradebook::yardsticks_key, {basis}, timed);
  graded.yardstick_records = timed.records;
  for (const Record& record : timed.records) by_name[record.algorithm].push_back(record);
  for (const auto& [name, records] : by_name) {
    const Pace& pace = graded.yardsticks[name] = pace_of(records, exercise.inputs, exercise.metric);
    if (pace.ms) continue;
    const std::string fault = faults.contains(name) ? faults[name] : "it does not run every input";
    const std::string lack =
        printable(fmt::format("the yardstick {} failed: {}", name, first_line_of(fault)));
    for (const SpeedRule& rule : exercise.rules.speed) {
      if (rule.yardstick == name) rule.where->fail(lack);
    }
    if (faults.contains(name)) timer.tell(event::Warning{lack});
  }
}

void rank_and_score(GradedClass& graded, const Exercise& exercise) {
  const GradingRules& rules = exercise.rules;
  std::vector<Pace> paces;
  for (GradedClass::Student& student : graded.students) {
    const Grade& grade = student.grade;
    student.pace = pace_of(grade.status == GradeStatus::ok ? grade.records : std::vector<Record>(),
                           exercise.inputs, exercise.metric);
    paces.push_back(student.pace);
    if (!rules.gives_points() || grade.status == GradeStatus::not_run) continue;
    student.points = grade.is_right() ? rules.correct.value_or(0) : 0;
    for (const SpeedRule& rule : rules.speed) {
      if (meets(student.pace, rule, graded.yardsticks)) *student.points += rule.points;
    }
  }
  const std::vector<int> ranks = ranks_of(paces);
  for (std::size_t index = 0; index < ranks.size(); ++index)
    graded.students[index].rank = ranks[index];
}

// One submission, and the student or the group that handed it in.
struct Team {
  std::vector<GradedClass::Student*> members;
  Staged staged = {};
  Gradebook::Basis basis = {};

  void give(const Grade& grade) const {
    for (GradedClass::Student* member : members) member->grade = grade;
  }
};

std::vector<Team> teams_of(std::vector<GradedClass::Student>& students) {
  std::vector<Team> teams;
  std::map<fs::path, std::size_t> places;
  for (GradedClass::Student& student : students) {
    const auto [place, is_new] =
        places.emplace(student.submission.parts.front().path, teams.size());
    if (is_new) teams.emplace_back();
    teams[place->second].members.push_back(&student);
  }
  return teams;
}

std::optional<Grade> earlier_grade(const Team& team, const Gradebook& book) {
  std::optional<Grade> grade;
  for (const GradedClass::Student* member : team.members) {
    grade = book.find(member->submission.key, team.basis);
    if (!grade || std::ranges::any_of(grade->records, had_busy_machine)) return std::nullopt;
  }
  return grade;
}

// The files that grade writes list only the present submissions.
void refuse_part_of_a_class(const Gradebook& book,
                            const std::vector<GradedClass::Student>& students,
                            const GradingRequest& request) {
  const std::vector<std::string> earlier = book.keys();
  const auto was_graded = [&](const GradedClass::Student& student) {
    return std::ranges::count(earlier, student.submission.key) > 0;
  };
  if (earlier.size() < 2 || 2 * std::ranges::count_if(students, was_graded) >= std::ssize(earlier))
    return;
  throw UsageError(fmt::format(
      "most of the {} students that {} has grades for are not in {}; put the late work into the "
      "folder of the whole class, and grade that",
      earlier.size(), in_quotes(request.output.string()), in_quotes(request.submissions.string())));
}

Grade examine_and_store(const Team& team, const Builds& builds, Examiner& examiner, Gradebook& book,
                        const Listener& tell) {
  Grade grade;
  try {
    grade = examiner.examine(team.staged, builds);
  } catch (const Interrupted&) {
    throw;
  } catch (const std::runtime_error&) {
    const auto lack = lack_of_room(team.staged.folder);
    if (!lack) throw;
    grade = {GradeStatus::not_run, *lack};
  }
  // That may make room for the grade, and for the next submission's inputs.
  std::error_code ignored;
  fs::remove_all(team.staged.folder, ignored);
  if (grade.status == GradeStatus::not_run) return grade;
  try {
    for (const GradedClass::Student* member : team.members)
      book.store(member->submission.key, team.basis, grade);
  } catch (const UsageError& error) {
    // The cause has the teacher's paths in it.
    tell(event::Warning{message_of(error)});
    return {GradeStatus::not_run, "its grade could not be written to the disk"};
  }
  return grade;
}

}  // namespace

GradedClass grade_class(const Exercise& exercise, const GradingRequest& request,
                        const Listener& tell) {
  GradedClass graded;
  // The cache's folder can hold libraries, and what a killed run leaves there is removed later.
  const fs::path cache = fs::canonical(Cache::folder());
  const TemporaryFolder scratch(cache);
  const bool is_packed =
      is_archive_name(request.submissions) && !fs::is_directory(request.submissions);
  const fs::path download = scratch.path() / "download";
  GradingSandbox::Paths hidden = exercise.own_files();
  for (const Submission& one : find_submissions(
           is_packed ? unpack_download(request.submissions, download) : request.submissions,
           hidden))
    graded.students.push_back({one});
  if (is_within(fs::weakly_canonical(fs::absolute(request.output)),
                fs::canonical(request.submissions)))
    throw UsageError("--output must be outside the folder of submissions");

  hidden.insert(hidden.end(), {request.submissions, request.output, cache});
  GradingSandbox::Paths shown = paths_in_flags(exercise);
  std::ranges::copy(exercise.rules.visible, std::back_inserter(shown));
  const GradingSandbox sandbox(
      request.uses_sandbox ? GradingSandbox::Kind::bubblewrap : GradingSandbox::Kind::only_limits,
      shown, hidden);

  Executor timer(Mode::timed, tell);
  Gradebook& book =
      graded.book.emplace(request.output, request.seed,
                          terms_of(exercise, request.uses_sandbox, timer.hardware()), tell);
  refuse_part_of_a_class(book, graded.students, request);
  const bool is_first_run = book.keys().empty();
  time_yardsticks(graded, exercise, timer);
  if (is_first_run) check_yardsticks(exercise, timer, request.seed);
  Examiner examiner(exercise, sandbox, timer, request.seed, graded.yardsticks);

  const std::string bounds = bounds_of(exercise);
  const std::string teachers = state_of_shown(shown, hidden);
  std::vector<Team> teams = teams_of(graded.students);
  std::vector<const Team*> waiting;
  std::vector<const Staged*> copies;
  for (Team& team : teams) {
    throw_if_interrupted();
    team.staged = stage_submission(team.members.front()->submission, exercise.rules.file,
                                   scratch.path() / std::to_string(&team - teams.data()), sandbox);
    if (!team.staged.our_fault.empty()) {
      tell(event::Warning{printable(
          fmt::format("{}: {}", team.members.front()->submission.name, team.staged.our_fault))});
    }
    team.basis = {team.staged.checksum + teachers, bounds};
    if (const auto known = team.staged.refusal ? team.staged.refusal : earlier_grade(team, book)) {
      team.give(*known);
      std::error_code ignored;
      fs::remove_all(team.staged.folder, ignored);
    } else {
      waiting.push_back(&team);
      copies.push_back(&team.staged);
    }
  }
  // A record names where its source came from, and the unpacked files are soon gone.
  for (GradedClass::Student& student : graded.students) {
    fs::path& origin = student.submission.parts.front().path;
    if (is_packed) origin = request.submissions / origin.lexically_relative(download);
  }

  tell(event::Milestone{
      fmt::format("compiling {} of {} submissions", waiting.size(), teams.size())});
  const std::vector<Builds> builds = build_submissions(copies, exercise, sandbox, timer.hardware());
  for (std::size_t index = 0; index < waiting.size(); ++index) {
    const Team& team = *waiting[index];
    const Grade grade = examine_and_store(team, builds[index], examiner, book, tell);
    team.give(grade);
    tell(event::Milestone{fmt::format("[{}/{}] {}: {}", index + 1, waiting.size(),
                                      printable(team.members.front()->submission.name),
                                      grade_status_name(grade.status))});
  }
  rank_and_score(graded, exercise);
  return graded;
}

}  // namespace histofw
