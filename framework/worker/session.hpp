// One algorithm object on one input: calls its phases, times them and checks every answer.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "results/record.hpp"
#include "worker/driver.hpp"
#include "worker/host_context.hpp"
#include "worker/loaded_input.hpp"

namespace histofw {

// Thrown to end a case with any status but ok.
struct CaseEnded {
  Status status;
  std::string message;
  // The process may be damaged, so the next case needs a new worker.
  bool taints_worker = false;
};

struct RunTime {
  double wall_ms = 0;
  double call_ms = 0;  // until run returned
  GpuTimes gpu = {};
  double launching_ms = 0;  // as in RunMethod
};

// How `run` is timed. It is carried from the warm-up to the timed passes.
struct RunMethod {
  bool flush_cache = false;
  bool gated = false;
  int gate_expiries = 0;       // in a row
  double launching_ms = 0.02;  // the most that a call takes if it only launches a few kernels
};

// Times `body` as a run: from idle devices to idle devices.
RunTime time_run(HostContext& context, RunMethod& method, const std::function<void()>& body);

// Times are in milliseconds. Every function may throw CaseEnded.
class Session {
 public:
  Session(const MakeDriver& make_driver, LoadedInput& input, HostContext& context,
          RunMethod& method);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  double initialize(const Settings& params);
  // Varies the input for this pass first.
  double prepare(int pass);
  RunTime run();
  double finalize_and_check();
  double release();
  // A run with none of the host's work around it, for repeating without a pause.
  void run_bare();
  // The answer after bare runs may be any, as no finalize came between them.
  void finalize_unchecked();

  bool repeats_runs() const { return driver_->repeats_runs(); }

  const std::map<std::string, std::vector<SectionTotal>>& sections() const { return sections_; }

 private:
  using Call = std::function<detail::Outcome()>;

  double time_phase(const char* phase, const Call& call);
  void conclude(const char* phase, const detail::Outcome& outcome);
  void expect_no_damage(const char* phase, std::optional<std::string> (HostDriver::*find_damage)());
  void check_answer();

  std::unique_ptr<HostDriver> driver_;
  LoadedInput& input_;
  HostContext& context_;
  RunMethod& method_;
  int runs_in_pass_ = 0;
  int runs_ = 0;
  std::map<std::string, std::vector<SectionTotal>> sections_;
};

}  // namespace histofw
