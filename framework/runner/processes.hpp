// The front process's judge and worker: starts them, introduces them and watches them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/events.hpp"
#include "runner/subprocess.hpp"

namespace histofw {

struct CaseBounds {
  Supervision solution;
  double problem_seconds = 0;  // for making one input or one answer; 0 for no bound
};

// Every function that asks something throws as Subprocess::ask does.
class Processes {
 public:
  explicit Processes(Listener listener = ignore_event) : tell(std::move(listener)) {}

  const Listener tell;
  // Turns false once it is known that two processes cannot use a card together.
  bool shares_gpu = true;

  // Later workers are started by this command, such as a sandbox.
  void launch_workers_with(std::vector<std::string> launcher);
  bool has_launcher() const { return !launcher_.empty(); }

  // Makes the judge one that can load this problem.
  void judge_for(const std::filesystem::path& problem);

  // Asks the judge while no solution is running.
  template <class Question>
  typename Question::Reply ask_judge(const Question& question, double timeout_seconds) {
    end_worker();
    // A judge that has used the card would keep the worker off it.
    std::optional<Subprocess> own;
    if (!shares_gpu && std::is_same_v<Question, MeasureLimit>) own.emplace(Subprocess::Role::judge);
    try {
      return (own ? *own : judge()).ask(question, {timeout_seconds});
    } catch (const WorkerLost&) {
      judge_.reset();
      throw;
    }
  }

  // In the worker of the last case, if that ran the same library with the same variables, and left
  // nothing behind.
  CaseResult run(RunCase request, const CaseBounds& bounds);
  void end_worker();

  // What the solution and the problem printed since the last call.
  std::string take_output() { return std::exchange(printed_, {}); }

 private:
  Subprocess& judge();
  CaseResult run_once(RunCase& request, const CaseBounds& bounds);
  CaseResult run_in_this_process(const RunCase& request);
  std::string await_judge(const CaseBounds& bounds, std::optional<WorkerLost>& stopped);

  std::vector<std::string> launcher_;
  std::optional<PythonStart> judges_python_;
  std::optional<Subprocess> judge_;
  std::optional<Subprocess> worker_;
  std::filesystem::path library_;   // that the worker has loaded
  Variables variables_;             // that it has started with
  std::uint64_t memory_kills_ = 0;  // when the worker started
  std::string printed_;
};

// Runs the packed RunCase in `file` with this process as its worker, for a profiler that has
// started it.
int replay_main(const std::filesystem::path& file);

}  // namespace histofw
