#include "judge/worker_link.hpp"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "judge/freezer.hpp"
#include "support/phase_page.hpp"
#include "support/text.hpp"

namespace histofw {

CaseEnded believable(const CaseEnded& ended) {
  constexpr std::size_t longest_message = 1 << 16;
  const bool is_known = ended.status == Status::skipped || ended.status == Status::wrong;
  std::istringstream lines(ended.message.substr(0, longest_message));
  std::string message;
  for (std::string line; std::getline(lines, line);)
    message += (message.empty() ? "" : "\n") + printable(line);
  return {is_known ? ended.status : Status::error, message, ended.taints_worker};
}

std::string WorkerLink::receive() {
  announce_phase(Phase::waiting);
  std::optional<Response> response;
  try {
    while (!(response = channel_.take_response())) {
      if (!channel_.receive()) throw WorkerGone();
    }
  } catch (const Garbled&) {
    throw WorkerGone();
  }
  announce_phase(Phase::check);
  if (response->kind == Response::Kind::reply) return std::move(response->content);
  throw histofw::believable({Status::error, response->content, true});
}

StepDone WorkerLink::believable(StepDone done) {
  constexpr double most = 1e12;
  constexpr std::size_t most_sections = 1 << 16;
  if (done.ended) throw histofw::believable(*done.ended);
  PhaseTimes& times = done.times;
  RunTime& run = times.run;
  bool is_sound = done.sections.size() <= most_sections;
  for (const double ms : {times.setup_ms, times.once_ms, times.prepare_ms, times.finalize_ms,
                          times.release_ms, times.mhz, run.wall_ms, run.call_ms, run.launching_ms,
                          std::abs(run.gpu.stream_ms), std::abs(run.gpu.beyond_ms)}) {
    is_sound = is_sound && ms >= 0 && ms < most;
  }
  for (auto& [name, total] : done.sections) {
    name = printable(name);
    is_sound = is_sound && total.ms >= 0 && total.ms < most;
  }
  if (!is_sound) throw CaseEnded{Status::crashed, "the worker's report is damaged", true};
  run.wall_ms = std::max(run.wall_ms, run.gpu.stream_ms);
  core_ = times.core;
  return done;
}

std::string WorkerLink::greet_python() {
  std::string versions = printable(ask(GreetPython()).substr(0, 200));
  for (File& memory : channel_.take_descriptors()) returned_.read_host_through(std::move(memory));
  is_python_ = true;
  return versions;
}

StepDone WorkerLink::call(Step step) {
  step.copies_answer = needs_copies_;
  StepDone done = believable(ask(step));
  if (returned_.take(done.returned, true)) return done;
  if (std::exchange(needs_copies_, true)) refuse_false_place();
  throw AnswerOutOfReach();
}

ClockedPass WorkerLink::clock_pass(bool flushes_cache, const std::function<void()>& reveal,
                                   const std::function<void()>& inspect) {
  if (is_python_) call(Step{.readies = true});
  ClockedPass pass;
  Freezer freezer(keeper_, hold_);
  const auto add = [&](const Freezer::Leak& leak) {
    pass.judge_ms += leak.host_ms;
    pass.leaked_gpu_ms += leak.gpu_ms;
  };
  announce_phase(Phase::waiting);
  freezer.freeze({});
  announce_phase(Phase::check);
  reveal();
  if (flushes_cache && hold_) hold_->flush_cache();
  channel_.send(Wire::pack(WorkerRequest(Step{.prepares = true,
                                              .runs = true,
                                              .releases = true,
                                              .is_clocked = true,
                                              .copies_answer = needs_copies_})));

  const Stopwatch clock;
  add(freezer.thaw());
  std::string reply = receive();
  announce_phase(Phase::waiting);
  pass.judge_ms += freezer.freeze(clock);

  announce_phase(Phase::check);
  pass.threads = freezer.threads();
  pass.claimed = believable(unpacked<StepDone>(std::move(reply)));
  if (!returned_.take(pass.claimed.returned, false)) refuse_false_place();
  inspect();
  add(freezer.thaw());
  return pass;
}

}  // namespace histofw
