#include "runner/processes.hpp"

#include <csignal>
#include <fstream>

#include "support/errors.hpp"
#include "support/text.hpp"
#include "worker/worker.hpp"

namespace histofw {
namespace {

// How many processes the system has killed for lack of memory since it started.
std::uint64_t memory_kills() {
  std::ifstream counters("/proc/vmstat");
  std::string name;
  for (std::uint64_t count = 0; counters >> name >> count;) {
    if (name == "oom_kill") return count;
  }
  return 0;
}

}  // namespace

void Processes::launch_workers_with(std::vector<std::string> launcher) {
  end_worker();
  launcher_ = std::move(launcher);
}

Subprocess& Processes::judge() {
  if (judge_ && !judge_->has_ended()) return *judge_;
  end_worker();  // only the judge that it had knows what it has seen
  return judge_.emplace(Subprocess::Role::judge, std::vector<std::string>(), Variables(),
                        judges_python_);
}

void Processes::judge_for(const std::filesystem::path& problem) {
  judges_python_ = python_start_for(problem);
  if (judge_ && judge_->is_python() != judges_python_.has_value()) judge_.reset();
}

void Processes::end_worker() {
  if (worker_) printed_ += worker_->take_output();
  worker_.reset();
}

CaseResult Processes::run(RunCase request, const CaseBounds& bounds) {
  judge_for(request.input.workload);
  if (request.mode == Mode::profile && !is_python_library(request.library))
    return run_in_this_process(request);
  request.shares_gpu = shares_gpu && !request.devices.empty();
  const bool meant_to_share = request.shares_gpu;
  for (;;) {
    CaseResult result = run_once(request, bounds);
    if (result.had_turn) {
      if (meant_to_share && result.record.status == Status::ok) shares_gpu = request.shares_gpu;
      return result;
    }
    // An earlier case may have damaged the worker. Only a new one can be believed.
    if (!request.is_new_worker) continue;
    if (!request.shares_gpu) {
      result.record.culprit = Culprit::machine;
      return result;
    }
    request.shares_gpu = false;
    request.input.gpu_reference.clear();
    request.input.is_for_gpu = false;
    judge_.reset();
  }
}

CaseResult Processes::run_once(RunCase& request, const CaseBounds& bounds) {
  judge();
  if (worker_ &&
      (library_ != request.library || variables_ != request.variables || worker_->has_ended()))
    end_worker();
  request.is_new_worker = !worker_;
  if (!worker_) {
    std::optional<PythonStart> python = python_start_for(request.library);
    if (python && request.shares_gpu) python->device = request.devices.front();
    worker_.emplace(Subprocess::Role::worker, launcher_, request.variables, python);
    memory_kills_ = memory_kills();
  }
  library_ = request.library;
  variables_ = request.variables;
  request.worker_keeper = worker_->keeper();

  worker_->is_busy = true;
  judge_->send(request, {worker_->socket().descriptor()});
  std::optional<WorkerLost> stopped;
  CaseResult result;
  try {
    result = Wire::unpack<CaseResult>(await_judge(bounds, stopped));
  } catch (...) {
    printed_ += judge_->take_output();
    end_worker();
    judge_.reset();
    throw;
  }
  printed_ += judge_->take_output();
  if (!stopped && result.has_lost_worker) {
    stopped = worker_->cause_of_silence();
    // The system picks the worker first, whichever program has taken the memory.
    if (stopped->signal == SIGKILL && memory_kills() > memory_kills_ &&
        worker_->most_bytes() < bounds.solution.memory_limit / 4) {
      stopped->culprit = Culprit::machine;
    }
  }
  if (worker_) {
    worker_->is_busy = stopped.has_value();
    printed_ += worker_->take_output();
  }
  if (result.needs_new_worker) end_worker();
  if (stopped && result.had_turn) throw WorkerLost(*stopped);
  if (stopped) result.record.message = "a worker failed " + stopped->message;
  return result;
}

// The time for which the judge makes inputs and answers is the problem's, and not the solution's.
std::string Processes::await_judge(const CaseBounds& bounds, std::optional<WorkerLost>& stopped) {
  constexpr double look_interval_seconds = 0.05;
  double last_look_seconds = 0;
  double solution_seconds = 0;
  double problem_seconds = 0;
  for (WakingTime time;;) {
    try {
      if (auto reply = judge_->try_receive(worker_ ? &*worker_ : nullptr)) return std::move(*reply);
      judge_->enforce({bounds.problem_seconds}, problem_seconds);
    } catch (WorkerLost& lost) {
      lost.culprit = Culprit::problem;
      throw;
    }
    const double passed = time.seconds() - last_look_seconds;
    if (passed < look_interval_seconds) continue;
    last_look_seconds += passed;

    const Phase phase = judge_->phase();
    const bool is_making = phase == Phase::making_input || phase == Phase::reference;
    problem_seconds = is_making || phase == Phase::own_check ? problem_seconds + passed : 0;
    if (!worker_) continue;
    if (!is_making && phase != Phase::measuring_allowance) solution_seconds += passed;
    tell(event::InPhase{phase == Phase::waiting ? worker_->phase() : phase});
    try {
      worker_->enforce(bounds.solution, phase == Phase::own_check ? 0 : solution_seconds);
    } catch (const WorkerLost& lost) {
      stopped = lost;
      end_worker();
    }
  }
}

// So that a debugger, a profiler or a sanitizer sees the solution in the process that it started.
CaseResult Processes::run_in_this_process(const RunCase& request) {
  {
    auto [ours, theirs] = socket_pair();
    judge().send(request, {File(std::move(theirs)).descriptor()});
    set_variables(request.variables);
    serve_as_worker(ours.descriptor());
  }
  const std::string reply = judge_->receive({});
  printed_ += judge_->take_output();
  return Wire::unpack<CaseResult>(reply);
}

int replay_main(const std::filesystem::path& file) {
  const auto request = Wire::unpack<RunCase>(File::open_to_read(file).read_all(UINT64_MAX));
  const Record record = Processes().run(request, {}).record;
  if (record.status != Status::ok) throw std::runtime_error(record.message);
  return exit_ok;
}

}  // namespace histofw
