// The front process's handle on a process below a keeper.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/file.hpp"
#include "support/stopwatch.hpp"

namespace histofw {

// Two connected sockets.
std::pair<File, File> socket_pair();

// Counts the time of a loop that calls seconds() often, but not the time that it was suspended.
class WakingTime {
 public:
  double seconds();

 private:
  Stopwatch since_last_;
  double seconds_ = 0;
};

class KeptProcess {
 public:
  // Starts histofw with these arguments. `inherited` become the descriptors after the lifeline.
  // Throws UsageError if it does not start. Keeps `output_kept` bytes of what it prints.
  KeptProcess(std::vector<std::string> arguments, const std::vector<int>& inherited,
              std::size_t output_kept);
  // `fork` has another process start it, with these as its descriptors from 1 on. Its keeper first
  // sends its own id.
  using Fork = std::function<void(const std::vector<int>& descriptors)>;
  KeptProcess(const Fork& fork, const std::vector<int>& inherited, std::size_t output_kept);
  KeptProcess(const KeptProcess&) = delete;
  KeptProcess& operator=(const KeptProcess&) = delete;
  // Returns when the process and all that it started are gone.
  ~KeptProcess();

  pid_t id() const { return id_; }
  pid_t keeper() const { return keeper_; }
  // Waits a moment at most for the process to print or end, or for its companion to print. Says
  // whether `other` can be read.
  bool wait(int other = -1, KeptProcess* companion = nullptr);
  bool has_ended();
  // Empty until it has ended.
  std::optional<int> wait_status() const { return wait_status_; }
  std::string take_output() { return std::exchange(output_, {}); }

 private:
  int output_descriptor() const { return output_pipe_ ? output_pipe_->descriptor() : -1; }
  void start(const Fork& fork, const std::vector<int>& inherited);
  void collect_output();
  void collect_status();

  std::optional<File> output_pipe_;
  std::optional<File> lifeline_;
  pid_t keeper_ = 0;
  pid_t id_ = 0;
  std::size_t output_kept_;
  std::string output_;
  std::optional<int> wait_status_;
};

struct ProgramResult {
  std::optional<int> exit_code;  // empty if it ran out of time; 128 + N for the signal N
  std::string output;            // standard output and error
};

// Runs the commands, `at_once` at a time, for `timeout_seconds` each or `in_all`. Throws
// Interrupted.
std::vector<ProgramResult> run_programs(const std::vector<std::vector<std::string>>& commands,
                                        double timeout_seconds, int at_once = 1,
                                        bool in_all = false);

// Looks on the PATH, and then in `other_folders`.
std::optional<std::filesystem::path> find_program(
    const std::string& name, const std::vector<std::filesystem::path>& other_folders = {});

}  // namespace histofw
