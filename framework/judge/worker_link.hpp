// The judge's end of a worker's socket.
#pragma once

#include <sys/types.h>

#include <functional>

#include "judge/returned_arrays.hpp"
#include "worker/messages.hpp"
#include "worker/wire.hpp"

namespace histofw {

// The worker has ended, or has written something that is no reply.
struct WorkerGone {};

// The arrays that a run has returned cannot be read where they lie, as in a sandbox. From now on
// the worker copies them.
struct AnswerOutOfReach : CaseEnded {
  AnswerOutOfReach() : CaseEnded{Status::error, "the returned array cannot be read", true} {}
};

// A whole pass, by the judge's clock and by the worker's.
struct ClockedPass {
  double judge_ms = 0;
  double leaked_gpu_ms = 0;  // that other processes had the card for while that clock stood
  int threads = 0;           // of the worker and all that it started
  StepDone claimed = {};
};

// Every function may throw WorkerGone, or CaseEnded for an error that the worker reports.
class WorkerLink {
 public:
  WorkerLink(File socket, pid_t keeper) : channel_(std::move(socket)), keeper_(keeper) {}

  // Without this, freezing leaves the worker's kernels running.
  void hold_gpu_with(GpuHold* hold) { hold_ = hold; }
  bool holds_gpu() const { return hold_ != nullptr; }

  template <class Question>
  typename Question::Reply ask(const Question& question, const std::vector<int>& descriptors = {}) {
    channel_.send(Wire::pack(WorkerRequest(question)), descriptors);
    return unpacked<typename Question::Reply>(receive());
  }

  // Call this first for a worker in Python. Gives its versions.
  std::string greet_python();
  bool is_python() const { return is_python_; }
  // Of its last run.
  const ReturnedArrays& returned() const { return returned_; }

  // The same as ask, for a request that calls phases. Its times are sure to be plausible numbers.
  StepDone call(const Initialize& request) { return believable(ask(request)); }
  StepDone call(Step step);

  // The worker is frozen from before `reveal` until the clock starts, and from when it stops until
  // after `inspect`. So it can neither start early nor finish late.
  ClockedPass clock_pass(bool flushes_cache, const std::function<void()>& reveal,
                         const std::function<void()>& inspect);

  // Where the worker waits. Keep to this core while working between two runs.
  int core() const { return core_; }

 private:
  template <class Reply>
  static Reply unpacked(std::string bytes) {
    try {
      return Wire::unpack<Reply>(std::move(bytes));
    } catch (const std::out_of_range&) {
      throw WorkerGone();
    }
  }

  std::string receive();
  StepDone believable(StepDone done);

  Channel channel_;
  pid_t keeper_;
  GpuHold* hold_ = nullptr;
  int core_ = -1;
  bool is_python_ = false;
  bool needs_copies_ = false;
  ReturnedArrays returned_;
};

// A worker's words for a case's end, made fit for a record.
CaseEnded believable(const CaseEnded& ended);

}  // namespace histofw
