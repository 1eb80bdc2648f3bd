#include "worker/session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/phase_page.hpp"
#include "support/stopwatch.hpp"
#include "worker/plugin_library.hpp"

namespace histofw {
namespace {

// Names a phase to the front process and to a profiler, and blames it for a fault on the GPU.
template <class Body>
auto within_phase(const char* phase, const Body& body) {
  announce_phase(phase);
  const std::uint64_t range = begin_profiler_range(phase);
  try {
    auto result = body();
    end_profiler_range(range);
    return result;
  } catch (const std::runtime_error& fault) {
    throw CaseEnded{Status::error, fmt::format("in {}: {}", phase, fault.what()), true};
  }
}

}  // namespace

RunTime time_run(HostContext& context, RunMethod& method, const std::function<void()>& body) {
  GpuTimer* timer = context.timer();
  if (timer) timer->start(method.gated);
  const Stopwatch watch;
  body();
  end_if_forked_copy();
  const double call_ms = watch.ms();
  if (!timer) return {call_ms, call_ms};
  timer->stop();
  timer->synchronize();
  const RunTime time{watch.ms(), call_ms, timer->times(), method.launching_ms};
  // A run that waits for the GPU, or queues many launches, only loses time at the gate: the GPU
  // would have been at work meanwhile. One slow call alone may be the loading of a kernel.
  const bool was_held_up = !time.gpu.was_gated || call_ms > method.launching_ms;
  method.gate_expiries = was_held_up ? method.gate_expiries + 1 : 0;
  if (method.gate_expiries == 3) method.gated = false;
  return time;
}

Session::Session(const MakeDriver& make_driver, LoadedInput& input, HostContext& context,
                 RunMethod& method)
    : driver_(make_driver(input, context.timer() != nullptr)),
      input_(input),
      context_(context),
      method_(method) {
  // Checking this much between runs pushes the driver out of the CPU's caches, and launches then
  // take up to three times as long. Over less, so much time could hide real work on the host.
  constexpr std::uint64_t evicting_bytes = 4 << 20;
  method.launching_ms = RunMethod().launching_ms * (input.bytes() >= evicting_bytes ? 3 : 1);
}

Session::~Session() {
  announce_phase("the destructor");
  driver_.reset();
  end_if_forked_copy();
}

double Session::initialize(const Settings& params) {
  const Parameters parameters(params);
  return time_phase("initialize", [&] { return driver_->initialize(parameters, context_); });
}

double Session::prepare(int pass) {
  announce_phase("varying the input");
  input_.instance().vary(pass);
  runs_in_pass_ = 0;
  return time_phase("prepare", [&] { return driver_->prepare(context_); });
}

RunTime Session::run() {
  ++runs_;
  ++runs_in_pass_;
  expect_no_damage("readying the arrays", &HostDriver::before_run);
  if (method_.flush_cache && context_.timer()) context_.timer()->flush_cache();
  detail::Outcome outcome;
  const RunTime time = within_phase("run", [&] {
    return time_run(context_, method_, [&] { outcome = driver_->run(context_); });
  });
  conclude("run", outcome);
  expect_no_damage("the check", &HostDriver::after_run);
  return time;
}

double Session::finalize_and_check() {
  const double ms = time_phase("finalize", [&] { return driver_->finalize(context_); });
  expect_no_damage("the check", &HostDriver::after_finalize);
  check_answer();
  return ms;
}

double Session::release() {
  const double ms = time_phase("release", [&] { return driver_->release(context_); });
  expect_no_damage("the check", &HostDriver::after_release);
  return ms;
}

void Session::run_bare() {
  time_phase("run", [&] { return driver_->run(context_); });
}

void Session::finalize_unchecked() {
  time_phase("finalize", [&] { return driver_->finalize(context_); });
}

double Session::time_phase(const char* phase, const Call& call) {
  detail::Outcome outcome;
  const double ms = within_phase(phase, [&] {
    const Stopwatch watch;
    outcome = call();
    end_if_forked_copy();
    if (context_.timer()) context_.timer()->synchronize();
    return watch.ms();
  });
  conclude(phase, outcome);
  return ms;
}

void Session::conclude(const char* phase, const detail::Outcome& outcome) {
  for (const auto& [name, total] : context_.take_sections()) sections_[name].push_back(total);
  if (outcome.kind == detail::Outcome::Kind::unsupported) {
    // Past initialize, the plugin may have pinned the input and gets no release.
    throw CaseEnded{Status::skipped, outcome.message, std::string_view(phase) != "initialize"};
  }
  if (outcome.kind == detail::Outcome::Kind::failed) {
    throw CaseEnded{Status::error, fmt::format("in {}: {}", phase, outcome.message), true};
  }
}

void Session::expect_no_damage(const char* phase,
                               std::optional<std::string> (HostDriver::*find_damage)()) {
  if (const auto damage = within_phase(phase, [&] { return (*driver_.*find_damage)(); })) {
    throw CaseEnded{Status::wrong, *damage, true};
  }
}

void Session::check_answer() {
  const auto fault = input_.instance().find_fault();
  if (!fault) return;
  if (repeats_runs() &&
      std::ranges::all_of(input_.instance().output_buffers(), &OutputBuffer::is_all_poison)) {
    throw CaseEnded{Status::wrong, "finalize left the output unwritten"};
  }
  std::string context;
  if (runs_in_pass_ > 1) {
    context = fmt::format(
        "run {} was wrong after right ones, so there is a race or run does not start from "
        "scratch: ",
        runs_);
  } else if (runs_ > 1) {
    context = fmt::format(
        "run {} was wrong after the input changed, so the fault depends on the values, there is a "
        "race, or something is kept from an earlier pass: ",
        runs_);
  }
  throw CaseEnded{Status::wrong, context + *fault};
}

}  // namespace histofw
