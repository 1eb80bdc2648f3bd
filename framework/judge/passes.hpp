// One solution object on one stage: has the worker call its phases, and checks every answer.
#pragma once

#include <cstdint>
#include <functional>

#include "judge/load_meter.hpp"
#include "judge/messages.hpp"
#include "judge/stage.hpp"
#include "judge/worker_link.hpp"

namespace histofw {

// Gives the secret of each new input.
using Secrets = std::function<std::uint64_t()>;

// Every function may throw CaseEnded and WorkerGone. Times include the judge's copies for a GPU.
class Passes {
 public:
  Passes(Stage& stage, WorkerLink& worker, bool is_timed)
      : stage_(stage), worker_(worker), is_timed_(is_timed) {}

  // What follows runs on the given input, or on new values.
  void choose_given();
  // `rehearses` does so on the given input. Making the new values has emptied the caches of both
  // processes, which costs a short run more than the judge can allow.
  void choose_new(std::uint64_t secret, bool rehearses = false);
  // False if the stage has no values that would show more of a long sum than the others do.
  bool choose_for_lost_terms(std::uint64_t secret);

  // One run, with the phases around it that `step` names.
  StepDone run(Step step, LoadMeter* meter = nullptr);
  StepDone release();
  // Gives a solution in Python the time to compile and tune its kernels. The answers count.
  void make_first_calls();
  // A pass that only warms the CPU's caches. Neither its time nor its answer is looked at.
  void rehearse();
  // A whole pass under the judge's clock.
  ClockedPass clock(bool flushes_cache);

 private:
  void rehearse_python(const Step& step);
  void switch_to_new();
  void check_answer();

  Stage& stage_;
  WorkerLink& worker_;
  bool is_timed_;
  bool rehearses_each_run_ = false;
  bool is_on_new_values_ = false;
  int runs_ = 0;
  int runs_on_these_values_ = 0;
};

}  // namespace histofw
