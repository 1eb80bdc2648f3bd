#include "worker/session.hpp"

#include <fmt/format.h>

#include "support/stopwatch.hpp"
#include "worker/energy.hpp"
#include "worker/plugin_library.hpp"

namespace histofw {
namespace {

// Names a phase to the front process and to a profiler, and blames it for a fault on the GPU.
template <class Body>
void within_phase(Phase phase, const Body& body) {
  announce_phase(phase);
  const std::uint64_t range = begin_profiler_range(phase_name(phase));
  try {
    body();
  } catch (const std::runtime_error& fault) {
    throw CaseEnded{Status::error, fmt::format("in {}: {}", phase_name(phase), fault.what()), true};
  }
  end_profiler_range(range);
}

}  // namespace

Session::Session(std::unique_ptr<HostDriver> driver, std::uint64_t bytes, HostContext& context,
                 RunMethod& method)
    : driver_(std::move(driver)),
      context_(context),
      method_(method),
      // With the driver out of the CPU's caches, launches take up to three times as long. For a
      // smaller input, so much time could hide real work on the host.
      launching_ms_(bytes >= cache_evicting_bytes ? 0.06 : 0.02) {
  if (!driver_->is_python()) return;
  launching_ms_ = python_launching_ms;
  if (context.timer()) context.timer()->expect_slow_launches();
}

Session::~Session() {
  announce_phase(Phase::destructor);
  driver_.reset();
  end_if_forked_copy();
}

StepDone Session::report(const std::function<void()>& phases) {
  try {
    phases();
  } catch (const CaseEnded& ended) {
    done_.ended = ended;
  }
  return std::exchange(done_, {});
}

StepDone Session::initialize(const Settings& params) {
  const Parameters parameters(params);
  return report([&] {
    done_.times.setup_ms =
        time_phase(Phase::initialize, [&] { return driver_->initialize(parameters, context_); });
  });
}

StepDone Session::perform(const Step& step) {
  return report([&] {
    PhaseTimes& times = done_.times;
    driver_->begin_step(step);
    if (step.prepares_once && driver_->prepares_once()) {
      times.once_ms =
          std::max(time_phase(Phase::solve_prepare, [&] { return driver_->prepare_once(); }), 1e-6);
    }
    if (step.prepares) {
      if (!step.is_clocked) within_phase(Phase::check, [&] { driver_->before_prepare(); });
      times.prepare_ms = time_phase(Phase::prepare, [&] { return driver_->prepare(context_); });
    }
    if (step.runs) {
      if (step.is_first_call) {
        times.run.wall_ms = time_phase(Phase::first_call, [&] { return driver_->run(context_); });
      } else {
        times.run = time_run(step.is_clocked);
      }
      done_.returned = driver_->returned();
      // Within microseconds of the work, since the GPU's clock soon recovers.
      if (step.reads_mhz) times.mhz = context_.timer()->measure_mhz();
      times.finalize_ms = time_phase(Phase::finalize, [&] { return driver_->finalize(context_); });
      if (!step.is_clocked) within_phase(Phase::check, [&] { driver_->after_finalize(); });
    }
    if (!step.releases) return;
    times.release_ms = time_phase(Phase::release, [&] { return driver_->release(context_); });
    if (step.is_clocked) return;
    if (const auto fault = driver_->find_pinning_fault())
      throw CaseEnded{Status::wrong, *fault, true};
  });
}

EnergyReading Session::measure_energy() {
  std::set<std::string> cards;
  for (const Device& device : context_.devices()) cards.insert(gpu_runtime().bus_id(device.id));
  EnergyReading reading;
  reading.ended = perform({.prepares = true}).ended;
  if (reading.ended) return reading;
  reading.ended = report([&] {
                    const std::function<void()> restore_inputs = driver_->keep_inputs();
                    const auto run = [&] {
                      restore_inputs();
                      const double ms =
                          time_phase(Phase::run, [&] { return driver_->run(context_); });
                      done_.sections.clear();
                      return ms / 1e3;
                    };
                    try {
                      reading.energy = histofw::measure_energy(cards, run);
                    } catch (const NoEnergyCounter& reason) {
                      reading.lack = reason.what();
                    }
                    restore_inputs();
                  }).ended;
  // A plugin's finalize must follow a run, even if there was no counter to read.
  if (!reading.ended) reading.ended = perform({.runs = true, .releases = true}).ended;
  return reading;
}

double Session::time_phase(Phase phase, const std::function<detail::Outcome()>& call) {
  detail::Outcome outcome;
  double ms = 0;
  within_phase(phase, [&] {
    const Stopwatch watch;
    outcome = call();
    end_if_forked_copy();
    if (context_.timer()) context_.timer()->synchronize();
    ms = watch.ms();
  });
  conclude(phase, outcome);
  return ms;
}

// From idle devices to idle devices.
RunTime Session::time_run(bool is_clocked) {
  GpuTimer* timer = context_.timer();
  if (timer && method_.flushes_cache && !is_clocked) timer->flush_cache();
  detail::Outcome outcome;
  RunTime time;
  within_phase(Phase::run, [&] {
    if (timer) timer->start(method_.is_gated);
    const Stopwatch watch;
    outcome = driver_->run(context_);
    end_if_forked_copy();
    time.call_ms = time.wall_ms = watch.ms();
    if (!timer) return;
    timer->stop();
    timer->synchronize();
    time = {watch.ms(), time.call_ms, timer->times(), launching_ms_};
  });
  conclude(Phase::run, outcome);
  if (!timer || is_clocked) return time;
  // A run that waits for the GPU, or queues many launches, only loses time at the gate: the GPU
  // would have been at work meanwhile. One slow call alone may be the loading of a kernel.
  const bool was_held_up = !time.gpu.was_gated || time.call_ms > launching_ms_;
  method_.gate_expiries = was_held_up ? method_.gate_expiries + 1 : 0;
  if (method_.gate_expiries == 3) method_.is_gated = false;
  return time;
}

void Session::conclude(Phase phase, const detail::Outcome& outcome) {
  for (const auto& section : context_.take_sections()) done_.sections.emplace_back(section);
  if (outcome.kind == detail::Outcome::Kind::unsupported) {
    // Past initialize, the plugin may have pinned the input and gets no release.
    throw CaseEnded{Status::skipped, outcome.message, phase != Phase::initialize};
  }
  if (outcome.kind == detail::Outcome::Kind::failed) {
    throw CaseEnded{Status::error, fmt::format("in {}: {}", phase_name(phase), outcome.message),
                    true};
  }
}

}  // namespace histofw
