// Turns a case into a record.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "experiment/case.hpp"
#include "runner/file_checksums.hpp"
#include "runner/hardware.hpp"
#include "runner/processes.hpp"

namespace histofw {

struct RunOptions {
  const File* answer = nullptr;  // gets the --save form of the first answer
  bool screening = false;        // run on the input's screening part
  bool tests_check = false;      // try the problem's check on wrong answers, as a timed run does
};

class Executor {
 public:
  explicit Executor(Mode mode, const Listener& listener = ignore_event);

  // Gets each record that run() is about to give, and may add to it.
  void on_record(std::function<void(const Case& one, Record& record)> finish) {
    finish_ = std::move(finish);
  }
  // Says which cases will come. Their sources are then compiled together.
  void expect(const std::vector<const Case*>& cases);

  // For the cases that follow.
  void set_mode(Mode mode) { mode_ = mode; }

  Hardware& hardware() { return hardware_; }
  std::map<std::string, std::string> checksums_of(const Case& one) {
    return checksums_.of(one, resolve(one, hardware_));
  }

  // Whatever the plugin does, gives a record. Throws UsageError for a malformed input, and
  // Interrupted.
  Record run(const Case& one, const RunOptions& options = {});

  // Later workers are started by this command, such as a sandbox. What they print is then only in
  // their records.
  void launch_workers_with(std::vector<std::string> launcher) {
    processes_.launch_workers_with(std::move(launcher));
  }
  // Some cards allow only one process at a time, so call this before another one needs the card.
  void end_worker() { processes_.end_worker(); }

  struct Rerun {
    RunCase replay;
    InputMade input;
  };
  // How another process can run a case that has just ended ok, on its input or on the screening
  // part. Ends the worker.
  Rerun hand_over(const Case& one, bool screening);

  const Listener tell;

 private:
  RunCase request_for(const Case& one, const std::filesystem::path& library,
                      const RunOptions& options);
  CaseBounds bounds_for(const Case& one);
  CaseResult run_until_believed(const Case& one, RunCase request);
  void run_in_worker(const Case& one, const std::filesystem::path& library,
                     const RunOptions& options, Record& record);
  // Tries a failed solve with its sizes in other orders, unless its case was slow.
  void add_advice_on_sizes(const Case& one, const std::filesystem::path& library,
                           double case_seconds, Record& record);
  void note_once(const std::string& note);
  void report_output(Record& record);

  Mode mode_;
  std::function<void(const Case& one, Record& record)> finish_;
  std::uint64_t memory_at_start_;
  double problem_timeout_seconds_ = 10;  // or the longest timeout so far
  Processes processes_{tell};
  Hardware hardware_{processes_};
  FileChecksums checksums_;
  std::set<std::string> notes_shown_;
  std::set<std::filesystem::path> wrong_in_any_order_;  // libraries
};

}  // namespace histofw
