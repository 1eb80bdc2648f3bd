#include "judge/passes.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/core_pin.hpp"

namespace histofw {

void Passes::choose_given() {
  stage_.choose_given();
  if (std::exchange(is_on_new_values_, false)) runs_on_these_values_ = 0;
}

void Passes::choose_new(std::uint64_t secret, bool rehearses) {
  stage_.draw(secret);
  if (rehearses) {
    stage_.choose_old();
    rehearse();
  }
  switch_to_new();
}

void Passes::rehearse() {
  const CorePin pin(worker_.core());
  stage_.poison_output();
  worker_.clock_pass(
      false, [&] { stage_.put_input(); }, [] {});
}

// With no freeze, which would push too much of the interpreter out of the caches again.
void Passes::rehearse_python(const Step& step) {
  const CorePin pin(worker_.core());
  stage_.put_input();
  worker_.call(step);
}

bool Passes::choose_for_lost_terms(std::uint64_t secret) {
  if (!stage_.draw_for_lost_terms(secret)) return false;
  switch_to_new();
  return true;
}

void Passes::switch_to_new() {
  stage_.choose_new();
  is_on_new_values_ = true;
  runs_on_these_values_ = 0;
}

StepDone Passes::run(Step step, LoadMeter* meter) {
  step.runs = true;
  if (rehearses_each_run_) worker_.is_python() ? rehearse_python(step) : rehearse();
  StepDone done;
  {
    const CorePin pin(worker_.core());
    stage_.poison_output();
    const double upload_ms = step.prepares ? stage_.put_input() : 0;
    if (meter) meter->begin_run();
    done = worker_.call(step);
    if (meter) meter->end_run();
    done.times.prepare_ms += upload_ms;
  }
  done.times.finalize_ms += stage_.fetch_output(worker_.returned());
  check_answer();
  // The check has pushed a library's launching code out of the caches. That can add 0.1 ms to its
  // next call, which is too long for the gate.
  constexpr double unaffected_run_ms = 10;
  const RunTime& time = done.times.run;
  rehearses_each_run_ |= is_timed_ && !stage_.has_phases() && time.launching_ms > 0 &&
                         (time.call_ms > time.launching_ms || worker_.is_python()) &&
                         time.wall_ms < unaffected_run_ms;
  return done;
}

void Passes::make_first_calls() {
  constexpr int most_calls = 3;
  constexpr double compiling_ms = 50;
  const Step step{.prepares = true, .releases = true, .is_first_call = true};
  double last_ms = HUGE_VAL;
  for (int call = 0; call < most_calls; ++call) {
    try {
      const double ms = run(step).times.run.wall_ms;
      // Some record a graph only in their second call.
      if (ms < compiling_ms || ms > std::exchange(last_ms, ms) / 2) return;
    } catch (const AnswerOutOfReach&) {
      continue;
    }
  }
}

StepDone Passes::release() { return worker_.call(Step{.releases = true}); }

ClockedPass Passes::clock(bool flushes_cache) {
  std::optional<CorePin> pin(worker_.core());
  stage_.poison_output();
  double upload_ms = 0;
  double download_ms = 0;
  ClockedPass pass = worker_.clock_pass(
      flushes_cache, [&] { upload_ms = stage_.put_input(); },
      [&] {
        pin.reset();  // a problem's check may start threads, which would inherit it
        download_ms = stage_.fetch_output(worker_.returned());
        if (!stage_.judges_a_copy()) check_answer();
      });
  if (stage_.judges_a_copy()) check_answer();
  pass.claimed.times.prepare_ms += upload_ms;
  pass.claimed.times.finalize_ms += download_ms;
  return pass;
}

void Passes::check_answer() {
  ++runs_;
  ++runs_on_these_values_;
  if (const auto damage = stage_.find_damage()) throw CaseEnded{Status::wrong, *damage, true};
  const auto fault = stage_.find_fault();
  if (!fault) return;
  CaseEnded ended{Status::wrong, *fault};
  if (runs_on_these_values_ > 1) {
    ended.message = fmt::format(
        "call {} was wrong after right ones, so there is a race or a read outside an array, or the "
        "solution does not start from scratch in each call: {}",
        runs_, *fault);
  } else if (runs_ > 1 || is_on_new_values_) {
    std::string flags;
    for (const auto& [name, value] :
         ended.changed_input.emplace(is_on_new_values_ ? stage_.keys_of_new() : Settings()))
      flags += fmt::format(" --{} {}", name, format_value(value));
    ended.message = fmt::format(
        "the answer was wrong after histofw changed the input{}. Some values may cause an overflow "
        "or too much rounding. Or there is a race, or something is kept from an earlier call: {}",
        flags.empty() ? "" : " to that of" + flags, *fault);
  }
  throw CaseEnded(ended);
}

}  // namespace histofw
