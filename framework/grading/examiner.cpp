#include "grading/examiner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <deque>
#include <set>
#include <utility>

#include "experiment/added_keys.hpp"
#include "grading/edge_cases.hpp"
#include "results/fastest.hpp"
#include "runner/conformance.hpp"
#include "runner/label.hpp"
#include "runner/resolution.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/stopwatch.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

constexpr double edge_case_seconds = 20;
constexpr double enough_seconds = 10;  // after which a time is not measured again

bool is_timed_by_gpu(const Case& one, const std::string& metric) {
  return one.plugin->needs_gpu() && metric == "kernel";
}

double edge_timeout_of(const Case& one) {
  return std::min(Parameters(one.measure).real("timeout"), edge_case_seconds);
}

std::uint64_t memory_bound_of(const Case& one) {
  const std::uint64_t bound = Parameters(one.measure).integer("memoryLimit");
  return bound > 0 ? bound : available_memory();
}

// A static_assert may rule out some variants, but not all.
Builds without_ruled_out(const Builds& builds) {
  Builds kept = builds;
  std::erase_if(kept, [](const auto& build) {
    return build.second.fault && build.second.fault->kind == CompileFault::Kind::static_assertion;
  });
  return kept.empty() ? builds : kept;
}

void require_built(const Compiled& compiled, const Workload& workload) {
  using Kind = CompileFault::Kind;
  if (const auto defect = defect_of(compiled, workload)) {
    const Kind kind = compiled.fault ? compiled.fault->kind : Kind::error;
    throw Grade{
        kind == Kind::no_compiler ? GradeStatus::not_run
        : kind == Kind::timeout   ? GradeStatus::compile_timeout
                                  : GradeStatus::compile_error,
        kind == Kind::undefined_symbol
            ? compiled.fault->message + "; only one source is compiled, so #include any other in it"
            : defect->message};
  }
  if (const auto fault = signature_fault(compiled.library, workload, Strictness::lenient))
    throw Grade{GradeStatus::compile_error, *fault};
  if (workload.takes_solve()) return;
  const Label label = read_label(compiled.library);
  if (label.kind != Label::Kind::plugin || label.workload != workload.name) {
    throw Grade{
        GradeStatus::compile_error,
        fmt::format("it must be a plugin for {}: a class, and HISTOFW_PLUGIN", workload.name)};
  }
}

}  // namespace

GradeStatus grade_status_of(Status status, Culprit culprit) {
  if (culprit == Culprit::machine) return GradeStatus::not_run;
  constexpr std::array of_status{GradeStatus::ok,      GradeStatus::wrong,   GradeStatus::error,
                                 GradeStatus::crashed, GradeStatus::timeout, GradeStatus::skipped};
  return of_status.at(static_cast<std::size_t>(status));
}

Record time_for_grading(Executor& timer, const Case& one, const std::string& metric) {
  const std::size_t most_runs = is_timed_by_gpu(one, metric) ? 1 : 3;
  std::deque<Record> runs;
  const Record* fastest = nullptr;
  const Stopwatch since_start;
  do {
    timer.end_worker();
    if (runs.emplace_back(timer.run(one)).status != Status::ok) return runs.back();
    keep_fastest(fastest, runs.back(), metric);
  } while (runs.size() < most_runs && since_start.seconds() < enough_seconds);
  return *fastest;
}

Examiner::Examiner(const Exercise& exercise, const GradingSandbox& sandbox, Executor& timer,
                   std::uint32_t seed, std::map<std::string, Pace> yardsticks)
    : exercise_(exercise),
      sandbox_(sandbox),
      timer_(timer),
      yardsticks_(std::move(yardsticks)),
      check_seed_(edge_case_seed(seed)) {}

std::vector<std::string> Examiner::launcher(const Staged& staged) const {
  return sandbox_.for_worker(
      is_python_name(staged.source) ? staged.folder : staged.folder / "built",
      is_python_name(staged.source));
}

Plugin Examiner::describe(const Staged& staged, const Builds& builds) const {
  for (const auto& [variant, compiled] : builds) require_built(compiled, *exercise_.workload);
  Plugin plugin = exercise_.blank_plugin();
  PluginInfo info;
  info.placement = placement_of(staged.source, exercise_.workload->source, timer_.hardware());
  if (!plugin.is_solution) {
    Subprocess worker(Subprocess::Role::worker, launcher(staged));
    const Case& first = exercise_.outline.front();
    try {
      info = worker
                 .ask(DescribePlugin{builds.begin()->second.library},
                      {edge_timeout_of(first), memory_bound_of(first)})
                 .info;
    } catch (const WorkerLost& lost) {
      throw Grade{.status = grade_status_of(lost.status, lost.culprit),
                  .message = lost.message,
                  .printed = worker.take_output()};
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& error) {
      throw Grade{GradeStatus::error, printable(error.what())};
    }
  }
  if (info.placement < Placement::cpu || info.placement > Placement::hybrid)
    throw Grade{GradeStatus::error, "its placement is none of cpu, gpu, streaming and hybrid"};
  plugin.placement = info.placement;
  for (const Parameter& parameter : info.parameters) {
    if (find_key(plugin.keys, parameter.name) || find_key(device_keys(true), parameter.name))
      throw Grade{GradeStatus::error, "the name of its parameter is taken: " + parameter.name};
    plugin.keys.push_back({parameter});
  }
  if (plugin.needs_gpu())
    std::ranges::copy(device_keys(info.multi_gpu), std::back_inserter(plugin.keys));
  add_cpu_keys(plugin);
  return plugin;
}

void Examiner::require_devices(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    if (const auto lack = timer_.hardware().lack_of(device_ids(one.params)))
      throw Grade{GradeStatus::not_run, *lack};
  }
}

std::size_t Examiner::check(std::vector<Case>& cases, const Staged& staged) {
  if (!exercise_.rules.tries_edge_cases) return 0;
  timer_.set_mode(Mode::check);
  timer_.launch_workers_with(launcher(staged));
  const Workload& workload = *exercise_.workload;
  std::size_t passed = 0;
  std::set<Settings> seen;
  for (const Case& one : std::vector(cases)) {
    if (!seen.insert(one.params).second) continue;
    const ConformanceResult result = check_conformance(
        one,
        {.seed = check_seed_,
         .draws_parameters = false,
         .bounds = {{"timeout", is_python_name(staged.source) ? one.measure.at("timeout")
                                                              : edge_timeout_of(one)},
                    {"memoryLimit", one.measure.at("memoryLimit")}}},
        timer_);
    passed += result.passed;
    const auto skips = result.skipped.find(ordinary_kind);
    if (!result.failure && skips == result.skipped.end()) continue;
    const auto is_like_it = [&](const Case& other) { return other.params == one.params; };
    if (!result.failure && std::erase_if(cases, is_like_it) > 0 && !cases.empty()) continue;
    Grade failed{.status = GradeStatus::skipped, .checked = passed};
    failed.repeat =
        "histofw check" +
        shell_words({staged.source.filename(), "--workload",
                     workload.source.empty() ? workload.name : workload.source.filename().string(),
                     "--seed", std::to_string(check_seed_)});
    if (const auto precision = precision_of(one.measure); precision != workload.precision)
      failed.repeat += shell_words({"--precision", precision_name(*precision)});
    if (const auto threads = one.params.find(threads_key_name);
        threads != one.params.end() && threads->second != Value(std::int64_t{0}))
      failed.repeat += shell_words({"--threads", format_value(threads->second)});
    for (const auto& [name, value] : variant_of(one)) {
      if (name != compiler_flags_name)
        failed.repeat += shell_words({"--define", name + "=" + format_value(value)});
    }
    if (result.failure) {
      failed.status =
          grade_status_of(result.failure->record.status, result.failure->record.culprit);
      failed.message = result.failure->record.message;
      failed.failing_input = describe_trial(*result.failure);
      failed.printed = result.failure->record.printed;
    } else {
      failed.message = fmt::format("it skips {} {}: {}", skips->second.count, ordinary_kind,
                                   skips->second.first_reason);
    }
    throw Grade(failed);
  }
  return passed;
}

Grade Examiner::time(const std::vector<Case>& cases, const Staged& staged, const Builds& builds) {
  timer_.set_mode(Mode::timed);
  timer_.launch_workers_with(launcher(staged));
  Grade grade{GradeStatus::ok};
  std::map<Settings, const Record*> fastest;
  grade.records.reserve(cases.size());
  for (const Case& one : cases) {
    Record& record = grade.records.emplace_back(time_for_grading(timer_, one, exercise_.metric));
    const Compiled& compiled = builds.at(variant_of(one));
    record.build.insert(compiled.how.begin(), compiled.how.end());
    record.kernels = compiled.kernels;
    record.checksums["plugin"] = staged.checksum;
    keep_fastest(fastest[one.input.values], record, exercise_.metric);
    if (!is_failure(record.status)) continue;
    // What it printed may be the input itself, so the student does not get that.
    grade.status = grade_status_of(record.status, record.culprit);
    grade.message = record.message;
    grade.failing_input = with_parameters(exercise_.label_of(one.input.values), one.params);
    return grade;
  }
  for (const Settings& input : exercise_.inputs) {
    if (!fastest.contains(input))
      throw Grade{GradeStatus::skipped, "its parameters exclude " + exercise_.label_of(input)};
    if (fastest[input]->status == Status::skipped) {
      grade.status = grade_status_of(Status::skipped, fastest[input]->culprit);
      grade.message = fastest[input]->message;
      grade.failing_input = exercise_.label_of(input);
      return grade;
    }
    if (const std::string flag = flag_of(*fastest[input]); !flag.empty()) {
      grade.status = GradeStatus::flagged;
      grade.message = flag + ": " + fastest[input]->warnings.at(flag);
    }
  }
  return grade;
}

// A shared CPU can be half as fast for seconds, with nothing to show for it in this machine's load.
Grade Examiner::time_patiently(const std::vector<Case>& cases, const Staged& staged,
                               const Builds& builds) {
  constexpr int most_rounds = 4;
  const auto pace = [&](const Grade& grade) {
    return pace_of(grade.records, exercise_.inputs, exercise_.metric);
  };
  const Stopwatch since_start;
  Grade best = time(cases, staged, builds);
  const auto is_near = [&](const SpeedRule& rule) {
    return nearly_meets(pace(best), rule, yardsticks_);
  };
  for (int round = 1;
       round < most_rounds && since_start.seconds() < enough_seconds &&
       best.status == GradeStatus::ok && !is_timed_by_gpu(cases.front(), exercise_.metric) &&
       std::ranges::any_of(exercise_.rules.speed, is_near);
       ++round) {
    Grade again = time(cases, staged, builds);
    if (!again.is_right() || (again.status == GradeStatus::ok && pace(again).ms < pace(best).ms))
      best = std::move(again);
  }
  return best;
}

Grade Examiner::examine(const Staged& staged, const Builds& all_builds) {
  const Builds builds = without_ruled_out(all_builds);
  Grade grade;
  try {
    const Plugin plugin = describe(staged, builds);
    std::vector<Case> cases;
    try {
      cases = exercise_.cases_for(plugin);
    } catch (const Interrupted&) {
      throw;
    } catch (const std::exception& refusal) {
      throw Grade{GradeStatus::error,
                  fmt::format("its parameters do not fit the experiment: {}", refusal.what())};
    }
    std::erase_if(cases, [&](const Case& one) {
      return all_builds.contains(variant_of(one)) && !builds.contains(variant_of(one));
    });
    // The runner gets a library and never the source, so it cannot compile one outside the sandbox.
    std::map<Settings, Plugin> variants;
    for (Case& one : cases) {
      Plugin& variant = variants.emplace(variant_of(one), plugin).first->second;
      const auto built = builds.find(variant_of(one));
      if (built == builds.end())
        throw Grade{GradeStatus::error, "its parameters change the macros"};
      variant.path = built->second.library;
      one.plugin = &variant;
    }
    require_devices(cases);
    const std::size_t checked = check(cases, staged);
    grade = time_patiently(cases, staged, builds);
    grade.checked = checked;
  } catch (const Grade& failure) {
    grade = failure;
  }
  timer_.set_mode(Mode::timed);
  timer_.launch_workers_with({});
  grade.source = staged.source.lexically_relative(staged.files());
  for (std::string* text : {&grade.message, &grade.printed}) *text = without_paths(*text, staged);
  return grade;
}

std::string Examiner::without_paths(std::string text, const Staged& staged) const {
  boost::replace_all(text, exercise_.path.string(), exercise_.path.filename().string());
  const char* home = std::getenv("HOME");
  // A compiler's message has lost the current folder already.
  for (const fs::path& folder :
       {staged.files(), staged.files().lexically_proximate(fs::current_path()), staged.folder,
        staged.folder.lexically_proximate(fs::current_path()), installation_root(),
        exercise_.workload->library.parent_path(), fs::absolute(exercise_.path).parent_path(),
        fs::path(home ? home : "")}) {
    if (folder.has_relative_path()) boost::replace_all(text, (folder / "").string(), "");
  }
  return text;
}

}  // namespace histofw
