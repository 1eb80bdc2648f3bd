// The front process's handle on one judge or one worker.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "judge/messages.hpp"
#include "runner/python_processes.hpp"
#include "support/kept_process.hpp"
#include "support/phase_page.hpp"
#include "worker/wire.hpp"

namespace histofw {

// A judge or a worker died, was killed, or failed in a way that leaves it of no more use.
struct WorkerLost {
  Status status;
  std::string message;
  Phase phase = Phase::start_up;
  int signal = 0;
  Culprit culprit = Culprit::solution;
};

struct Supervision {
  double timeout_seconds = 0;      // 0 for none
  std::uint64_t memory_limit = 0;  // resident bytes; 0 for none
};

class Subprocess {
 public:
  enum class Role { judge, worker };

  // `launcher` is a command to start it with, such as a sandbox.
  explicit Subprocess(Role role, const std::vector<std::string>& launcher = {},
                      const Variables& variables = {},
                      const std::optional<PythonStart>& python = {});
  // A judge that can load this problem.
  explicit Subprocess(const std::filesystem::path& problem)
      : Subprocess(Role::judge, {}, {}, python_start_for(problem)) {}
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;
  // Leaves no process behind, nor any that a solution started.
  ~Subprocess();

  // Throws UsageError, GpuUnavailable or WorkerLost for a response that is no reply, and
  // Interrupted.
  template <class Question>
  typename Question::Reply ask(const Question& question, const Supervision& supervision = {}) {
    send(question);
    return Wire::unpack<typename Question::Reply>(receive(supervision));
  }

  // The two halves of ask.
  template <class Question>
  void send(const Question& question, const std::vector<int>& descriptors = {}) {
    using Request = std::conditional_t<std::is_constructible_v<JudgeRequest, Question>,
                                       JudgeRequest, WorkerRequest>;
    is_busy = true;
    channel_.send(Wire::pack(Request(question)), descriptors);
  }
  std::string receive(const Supervision& supervision);

  // Waits a moment at most for the reply, and meanwhile takes in what `companion` prints too.
  std::optional<std::string> try_receive(Subprocess* companion = nullptr);
  // Throws WorkerLost if the process is past a bound.
  void enforce(const Supervision& supervision, double elapsed_seconds);
  // The most resident bytes that enforce() has seen.
  std::uint64_t most_bytes() const { return most_bytes_; }
  // Why it does not answer any more.
  WorkerLost cause_of_silence();

  Phase phase() const;
  const File& socket() const { return channel_.socket(); }
  bool is_python() const { return is_python_; }
  pid_t keeper() const { return process_->keeper(); }
  // An idle one may have been killed, as when memory ran out.
  bool has_ended() const { return process_->has_ended(); }
  // What it printed since the last call, cut to a few kilobytes.
  std::string take_output() { return process_->take_output(); }

  // A busy one is killed in the end, and an idle one gets time to exit.
  bool is_busy = false;

 private:
  Subprocess(Role role, const std::vector<std::string>& launcher, const Variables& variables,
             const std::optional<PythonStart>& python, std::pair<File, File> sockets);

  Channel channel_;
  bool has_closed_socket_ = false;
  File phase_page_;
  std::unique_ptr<KeptProcess> process_;
  bool has_launcher_;
  bool is_python_;
  std::uint64_t most_bytes_ = 0;
};

}  // namespace histofw
