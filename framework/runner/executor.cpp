#include "runner/executor.hpp"

#include <fmt/format.h>

#include <csignal>

#include "compiler/python_source.hpp"
#include "experiment/added_keys.hpp"
#include "runner/label.hpp"
#include "runner/machine.hpp"
#include "runner/remote_workload.hpp"
#include "runner/size_order.hpp"
#include "support/build_info.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// Events cannot see what host threads do.
Clock clock_for(Placement placement) {
  return placement == Placement::cpu || placement == Placement::hybrid ? Clock::wall
                                                                       : Clock::events;
}

Variables variables_of(const Case& one) {
  return worker_variables(variables_in(*one.plugin, one.params),
                          pinned_threads(*one.plugin, one.params));
}

// Not every lost process is the solution's fault.
void explain(const WorkerLost& lost, const Case& one, Mode mode, Record& record) {
  std::tie(record.status, record.message) = std::tie(lost.status, lost.message);
  if (lost.culprit == Culprit::problem && lost.phase == Phase::own_check) {
    record.status = Status::error;
    record.message = "the problem is at fault, and could not judge this answer: " + lost.message;
  } else if (lost.culprit == Culprit::problem) {
    const bool was_making = lost.phase == Phase::making_input || lost.phase == Phase::reference;
    if (was_making && !one.workload->is_built_in) throw problem_failure(*one.workload, lost);
    record.culprit = Culprit::machine;
    record.message = "the judge failed: " + lost.message;
  } else if (lost.culprit == Culprit::machine) {
    record.culprit = Culprit::machine;
  } else if (Recipe{one.plugin->path}.is_cuda() && one.plugin->is_solution &&
             lost.phase == Phase::run && lost.signal == SIGSEGV) {
    record.message +=
        "\nIn a .cu file the arrays are device memory, which only a kernel may touch.";
  } else if (lost.signal != 0 && lost.signal != SIGKILL && mode == Mode::timed &&
             !is_python_name(one.plugin->path)) {
    record.message +=
        "; to find the cause, use histofw check, or a debugger on a run with --profile";
  }
}

void explain_failure(const Case& one, Record& record) {
  if (record.culprit == Culprit::machine && record.status == Status::error) {
    record.message = fmt::format(
        "no fault of the solution: {}{}",
        one.plugin->needs_gpu()
            ? "histofw cannot use the GPU, which other programs may have filled (see nvidia-smi): "
            : "",
        record.message);
  }
  // Python and the loader give only text.
  if (one.plugin->is_built_in && record.message.find("has no package") != std::string::npos)
    record.status = Status::skipped;
  const std::size_t end = record.message.find(": cannot open shared object file");
  if (!one.plugin->is_built_in || end == std::string::npos) return;
  record.status = Status::skipped;
  record.message = record.message.substr(0, end) + " is not installed";
}

}  // namespace

Executor::Executor(Mode mode, const Listener& listener)
    : tell(listener), mode_(mode), memory_at_start_(available_memory()) {}

void Executor::expect(const std::vector<const Case*>& cases) { compile_ahead(cases, hardware_); }

Record Executor::run(const Case& one, const RunOptions& options) {
  Record record = one.blank_record();
  const Resolution resolution = resolve(one, hardware_);
  if (mode_ != Mode::check) record.checksums = checksums_.of(one, resolution);
  std::optional<Plugin::Defect> end = resolution.obstacle;
  const Stopwatch since_start;
  try {
    if (!end) run_in_worker(one, resolution.library, options, record);
  } catch (const WorkerLost& lost) {
    explain(lost, one, mode_, record);
  } catch (const GpuUnavailable& reason) {
    end = {Status::skipped, fmt::format("a pinned input needs a GPU; {}", reason.what())};
  }
  if (end) std::tie(record.status, record.message) = std::tie(end->status, end->message);
  report_output(record);
  if (!end) add_advice_on_sizes(one, resolution.library, since_start.seconds(), record);
  record.machine =
      hardware_.describe(resolution.obstacle ? std::vector<int>() : device_ids(one.params));
  record.build.merge(describe_build());
  record.environment = variables_in_force(variables_of(one));
  if (resolution.compiled) {
    record.build.insert(resolution.compiled->how.begin(), resolution.compiled->how.end());
    record.kernels = resolution.compiled->kernels;
  }
  if (finish_) finish_(one, record);
  record.finished = utc_timestamp();
  return record;
}

RunCase Executor::request_for(const Case& one, const std::filesystem::path& library,
                              const RunOptions& options) {
  RunCase request{{one.workload->library, one.input.values, one.input.path, one.input.data,
                   options.screening, mode_ == Mode::timed || options.tests_check},
                  library,
                  one.params,
                  one.measure,
                  device_ids(one.params),
                  mode_,
                  clock_for(one.plugin->placement),
                  options.answer ? options.answer->shared_path() : ""};
  request.variables = variables_of(one);
  if (one.workload->takes_solve() && !is_python_library(library))
    request.calling = read_label(library).calling;
  if (one.workload->is_python) {
    const std::set<std::string> packages = packages_of(one.workload->library);
    request.input.is_for_gpu = (packages.contains("torch") || packages.contains("cupy")) &&
                               !hardware_.lack_of({0}) && processes_.shares_gpu;
    request.input.device = request.devices.empty() ? 0 : request.devices.front();
  }
  // The plain reference is the surer one for `check`, and shows no kernels to a user's profiler.
  const Compiled* reference =
      mode_ == Mode::timed && processes_.shares_gpu ? gpu_reference_for(one, hardware_) : nullptr;
  if (reference) {
    request.input.gpu_reference = reference->library;
    request.input.device = request.devices.front();
  }
  return request;
}

Executor::Rerun Executor::hand_over(const Case& one, bool screening) {
  RunCase replay = request_for(one, resolve(one, hardware_).library, {.screening = screening});
  replay.mode = Mode::profile;
  replay.input.tests_check = false;
  replay.measure["samples"] = std::int64_t{1};
  return {replay, processes_.ask_judge(replay.input, 0)};
}

CaseBounds Executor::bounds_for(const Case& one) {
  const Parameters measure(one.measure);
  const std::uint64_t memory_limit = measure.integer("memoryLimit");
  // A user's problem may hang. It gets a clock of its own, which a tuner's short timeouts leave be.
  problem_timeout_seconds_ = std::max(problem_timeout_seconds_, measure.real("timeout"));
  return {{measure.real("timeout"), memory_limit > 0 ? memory_limit : memory_at_start_},
          one.workload->is_built_in ? 0 : problem_timeout_seconds_};
}

// A pause would be in one of the times. A time that the judge's clock does not bear out may come
// from other work on the machine, so such a case gets some more tries, each in a new worker.
CaseResult Executor::run_until_believed(const Case& one, RunCase request) {
  constexpr int most_tries = 6;
  constexpr int most_unlucky_passes = 18;
  constexpr double patience_seconds = 30;
  const CaseBounds bounds = bounds_for(one);
  const Stopwatch since_start;
  int pauses = 0;
  for (int tries = 1, unlucky_passes = 0;; ++tries) {
    const int continuations = times_continued();
    CaseResult result = processes_.run(request, bounds);
    if (mode_ != Mode::timed || result.record.status != Status::ok) return result;
    if (times_continued() != continuations) {
      if (++pauses == 1) continue;
      result.record.warnings["suspended"] =
          "the job was stopped and continued while this case was timed";
    }
    unlucky_passes += result.unlucky_passes;
    if (result.unlucky_passes == 0 || unlucky_passes >= most_unlucky_passes ||
        tries >= most_tries || since_start.seconds() > patience_seconds) {
      return result;
    }
    // Or the judge's passes are slower for a reason: they include the launching that the gate
    // leaves out, and a thread may start later after a freeze.
    request.samples_as_judged = tries >= 2;
    end_worker();
  }
}

void Executor::run_in_worker(const Case& one, const std::filesystem::path& library,
                             const RunOptions& options, Record& record) {
  const bool is_timed = mode_ == Mode::timed;
  processes_.judge_for(one.workload->library);
  if (is_timed) hardware_.add_limit(one, record);
  // The cache may be deleted at any time, also while the limit is measured or the worker starts.
  const auto run_case = [&] {
    resolve(one, hardware_);
    return run_until_believed(one, request_for(one, library, options));
  };
  CaseResult result = run_case();
  if (result.record.status == Status::error && !exists(library)) result = run_case();
  fields(record) = fields(result.record);
  record.input_ms = result.input.ms;
  if (!result.python.empty()) record.build["python"] = result.python;
  if (record.status == Status::ok && !result.python.empty() && !one.plugin->needs_gpu() &&
      packages_of(library).contains("triton")) {
    record.warnings["interpreted"] =
        is_timed ? "Triton ran on the CPU, so the time says nothing about a GPU"
                 : "Triton ran on the CPU, which shows no race and no error of the GPU's compiler";
  }
  for (const std::string& note : result.input.notes) note_once(printable(note));
  if (!result.leftovers.empty()) {
    note_once(fmt::format("{} leaves {}, so its next case gets a new process", record.algorithm,
                          result.leftovers));
  }
  if (record.status != Status::ok) return explain_failure(one, record);

  hardware_.flag_if_beyond_limit(one, record);
  Hardware::prefer_arithmetic_limit(record);
  if (pinned_threads(*one.plugin, one.params) > usable_cores()) {
    record.warnings["few cores"] =
        fmt::format("there are more threads than the {} usable cores", usable_cores());
  }
  if (is_timed && !build_info.optimised) {
    record.warnings["debug build"] = "histofw was built unoptimised or with sanitizers";
  }
  if (mode_ == Mode::profile) record.warnings["profile"] = "no warm-up, so the times are rough";
}

void Executor::add_advice_on_sizes(const Case& one, const std::filesystem::path& library,
                                   double case_seconds, Record& record) {
  constexpr double patience_seconds = 20;
  if (!one.plugin->is_solution || one.plugin->is_built_in || is_python_library(library) ||
      mode_ == Mode::profile || !is_failure(record.status) || record.status == Status::timeout ||
      record.culprit == Culprit::machine || case_seconds > patience_seconds ||
      wrong_in_any_order_.contains(library))
    return;
  const std::vector<SizeOrder> orders = other_size_orders(*one.workload, one.input.values);
  if (orders.empty()) return;
  RunCase request = request_for(one, library, {});
  request.mode = Mode::check;
  request.measure["samples"] = std::int64_t{1};
  const Stopwatch since_start;
  const auto right = std::ranges::find_if(orders, [&](const SizeOrder& order) {
    if (since_start.seconds() > patience_seconds) return false;
    request.calling.sources = order.sources;
    try {
      return processes_.run(request, bounds_for(one)).record.status == Status::ok;
    } catch (const WorkerLost&) {
      return false;
    }
  });
  processes_.take_output();
  if (right == orders.end()) {
    wrong_in_any_order_.insert(library);
  } else {
    record.message += '\n' + right->advice;
  }
}

void Executor::note_once(const std::string& note) {
  if (mode_ != Mode::check && notes_shown_.insert(note).second) tell(event::Note{note});
}

void Executor::report_output(Record& record) {
  record.printed = processes_.take_output();
  if (processes_.has_launcher() || record.printed.empty()) return;
  tell(event::Printed{record.algorithm, record.printed});
  if (record.status != Status::ok) return;
  record.warnings["printed"] =
      "the plugin printed, which takes time; its text is on standard error";
}

}  // namespace histofw
