#include "runner/subprocess.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/interrupt.hpp"
#include "support/process_family.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr std::size_t subprocess_output_kept = 4096;

std::vector<std::string> arguments_for(Subprocess::Role role, std::vector<std::string> words,
                                       const Variables& variables) {
  if (!words.empty()) {
    words.insert(words.begin(), keep_flag);
    words.push_back(main_program());
  }
  words.emplace_back(role == Subprocess::Role::judge ? judge_flag : worker_flag);
  words.insert(words.end(), variables.begin(), variables.end());
  return words;
}

std::string role_name(Subprocess::Role role) {
  return role == Subprocess::Role::judge ? "judge" : "worker";
}

std::vector<std::string> python_arguments(Subprocess::Role role, std::vector<std::string> words,
                                          const Variables& variables, const PythonStart& python) {
  words.insert(words.begin(), keep_flag);
  words.emplace_back("env");
  for (const auto& more : {variables, python_command(role_name(role), python)})
    words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string reply_in(Response response) {
  if (response.kind == Response::Kind::bad_usage) throw UsageError(response.content);
  if (response.kind == Response::Kind::no_memory) throw NotEnoughMemory(response.content);
  if (response.kind == Response::Kind::no_gpu) throw GpuUnavailable(response.content);
  if (response.kind != Response::Kind::reply) throw WorkerLost{Status::error, response.content};
  return std::move(response.content);
}

WorkerLost lost_in(Phase phase, Status status, const std::string& cause, int signal = 0) {
  return {status, fmt::format("in {}: {}", phase_name(phase), cause), phase, signal};
}

}  // namespace

Subprocess::Subprocess(Role role, const std::vector<std::string>& launcher,
                       const Variables& variables, const std::optional<PythonStart>& python)
    : Subprocess(role, launcher, variables, python, socket_pair()) {}

Subprocess::Subprocess(Role role, const std::vector<std::string>& launcher,
                       const Variables& variables, const std::optional<PythonStart>& python,
                       std::pair<File, File> sockets)
    : channel_(std::move(sockets.first)),
      phase_page_(memfd_create("phase", MFD_CLOEXEC | MFD_ALLOW_SEALING), "a process's phase"),
      has_launcher_(!launcher.empty()),
      is_python_(python.has_value()) {
  phase_page_.write(std::string(sizeof(Phase), '\0'));
  fcntl(phase_page_.descriptor(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW);
  const std::vector inherited{sockets.second.descriptor(), phase_page_.descriptor()};
  // A fork has read its variables already, and lies outside any sandbox.
  process_ = python && launcher.empty() && variables.empty()
                 ? fork_python(role_name(role), *python, inherited, subprocess_output_kept)
                 : std::make_unique<KeptProcess>(
                       python ? python_arguments(role, launcher, variables, *python)
                              : arguments_for(role, launcher, variables),
                       inherited, subprocess_output_kept);
}

Subprocess::~Subprocess() {
  // An idle one ends by itself, which lets a profiler or a sanitizer write its report.
  constexpr double patience_seconds = 3;
  set_busy_process_groups(0, 0);
  shutdown(socket().descriptor(), SHUT_RDWR);
  for (WakingTime time; !is_busy && !process_->wait_status() && time.seconds() < patience_seconds;)
    process_->wait();
}

std::optional<std::string> Subprocess::try_receive(Subprocess* companion) {
  set_busy_process_groups(process_->id(), companion ? companion->process_->id() : 0);
  const bool can_read = process_->wait(has_closed_socket_ ? -1 : socket().descriptor(),
                                       companion ? companion->process_.get() : nullptr);
  throw_if_interrupted();
  if (can_read) has_closed_socket_ = !channel_.receive();
  try {
    if (std::optional<Response> response = channel_.take_response()) {
      is_busy = false;
      return reply_in(std::move(*response));
    }
  } catch (const Garbled& garbled) {
    throw WorkerLost{Status::crashed, garbled.what()};
  }
  if (process_->wait_status() && !can_read) throw cause_of_silence();
  return std::nullopt;
}

std::string Subprocess::receive(const Supervision& supervision) {
  for (WakingTime time;;) {
    if (std::optional<std::string> reply = try_receive()) return std::move(*reply);
    enforce(supervision, time.seconds());
  }
}

WorkerLost Subprocess::cause_of_silence() {
  // A socket closes a while before a large process is gone.
  constexpr double patience_seconds = 20;
  pollfd closed{socket().descriptor(), POLLRDHUP, 0};
  for (WakingTime time;
       !process_->wait_status() && poll(&closed, 1, 0) > 0 && time.seconds() < patience_seconds;) {
    process_->wait();
  }
  if (!process_->wait_status()) return {Status::crashed, Garbled().what()};
  process_->wait();  // for its last words

  const int status = *process_->wait_status();
  // A launcher passes on the signal N as the exit code 128 + N.
  const int passed_on = has_launcher_ ? WEXITSTATUS(status) - 128 : 0;
  if (WIFEXITED(status) && (passed_on <= 0 || passed_on >= NSIG)) {
    return lost_in(
        phase(), Status::crashed,
        fmt::format("the process exited with code {}; a plugin must return or throw instead",
                    WEXITSTATUS(status)));
  }
  const int signal = WIFEXITED(status) ? passed_on : WTERMSIG(status);
  return lost_in(phase(), Status::crashed,
                 fmt::format("signal {} ({}){}", signal, strsignal(signal),
                             signal == SIGKILL ? ", sent by hand or because memory ran out" : ""),
                 signal);
}

Phase Subprocess::phase() const {
  std::uint8_t phase = 0;
  phase_page_.read_exactly(0, {&phase, 1});
  return static_cast<Phase>(phase);
}

void Subprocess::enforce(const Supervision& supervision, double elapsed_seconds) {
  if (supervision.timeout_seconds > 0 && elapsed_seconds > supervision.timeout_seconds) {
    throw lost_in(phase(), Status::timeout,
                  "stopped at the --timeout of " + format_duration(supervision.timeout_seconds) +
                      "; is there an endless loop?");
  }
  if (supervision.memory_limit == 0) return;
  // Outside a sandbox, a fork would count its parent's pages again.
  std::uint64_t bytes = 0;
  for (const pid_t one : has_launcher_ ? descendants_of(keeper()) : std::vector{process_->id()})
    bytes += resident_bytes(one);
  most_bytes_ = std::max(most_bytes_, bytes);
  if (bytes <= supervision.memory_limit) return;
  throw lost_in(
      phase(), Status::error,
      "out of memory, past the --memoryLimit of " + format_bytes(supervision.memory_limit));
}

}  // namespace histofw
