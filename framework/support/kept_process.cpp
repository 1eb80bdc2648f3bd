#include "support/kept_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <system_error>

#include "support/installation.hpp"
#include "support/interrupt.hpp"
#include "support/keeper.hpp"
#include "support/parallel.hpp"

namespace histofw {
namespace {

constexpr int moment_ms = 50;

pid_t spawn_histofw(std::vector<std::string> arguments, const std::vector<int>& descriptors) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  // Copies above all the targets, so that none is overwritten before its turn.
  std::vector<File> copies;
  const int count = static_cast<int>(descriptors.size());
  for (int index = 0; index < count; ++index) {
    copies.emplace_back(fcntl(descriptors[index], F_DUPFD_CLOEXEC, count + 1), "a descriptor");
    posix_spawn_file_actions_adddup2(&actions, copies.back().descriptor(), index + 1);
  }
  // A group of its own keeps Ctrl-C, and a kill of the whole job, away from the keeper.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  arguments.insert(arguments.begin(), main_program());
  std::vector<char*> words(arguments.size() + 1);
  std::transform(arguments.begin(), arguments.end(), words.begin(),
                 [](std::string& word) { return word.data(); });
  pid_t process = 0;
  const int error = posix_spawn(&process, words[0], &actions, &attributes, words.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw std::system_error(error, std::generic_category(), "cannot start " + arguments[0]);
  }
  return process;
}

bool receive_number(const File& lifeline, int& number) {
  return TEMP_FAILURE_RETRY(recv(lifeline.descriptor(), &number, sizeof number, MSG_WAITALL)) ==
         sizeof number;
}

}  // namespace

std::pair<File, File> socket_pair() {
  std::array<int, 2> ends = {-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return {File(ends[0], "a socket"), File(ends[1], "a socket")};
}

double WakingTime::seconds() {
  constexpr double longest_turn = 4 * moment_ms / 1e3;
  return seconds_ += std::min(std::exchange(since_last_, {}).seconds(), longest_turn);
}

KeptProcess::KeptProcess(std::vector<std::string> arguments, const std::vector<int>& inherited,
                         std::size_t output_kept)
    : output_kept_(output_kept) {
  start([&](const std::vector<int>& all) { keeper_ = spawn_histofw(std::move(arguments), all); },
        inherited);
}

KeptProcess::KeptProcess(const Fork& fork, const std::vector<int>& inherited,
                         std::size_t output_kept)
    : output_kept_(output_kept) {
  start(fork, inherited);
}

void KeptProcess::start(const Fork& fork, const std::vector<int>& inherited) {
  {
    std::array<int, 2> pipe = {-1, -1};
    const bool has_pipe = pipe2(pipe.data(), O_CLOEXEC) == 0;
    output_pipe_.emplace(has_pipe ? pipe[0] : -1, "a pipe");
    const File their_output(pipe[1], "a pipe");
    fcntl(pipe[0], F_SETFL, O_NONBLOCK);
    auto [ours, theirs] = socket_pair();
    lifeline_ = std::move(ours);
    std::vector descriptors{their_output.descriptor(), their_output.descriptor(),
                            theirs.descriptor()};
    descriptors.insert(descriptors.end(), inherited.begin(), inherited.end());
    fork(descriptors);
  }
  if ((keeper_ == 0 && !receive_number(*lifeline_, keeper_)) || !receive_number(*lifeline_, id_))
    throw UsageError("cannot start another process");
}

KeptProcess::~KeptProcess() {
  shutdown(lifeline_->descriptor(), SHUT_WR);
  if (!wait_status_) collect_status();
  TEMP_FAILURE_RETRY(waitpid(keeper_, nullptr, 0));
}

bool KeptProcess::wait(int other, KeptProcess* companion) {
  std::array<pollfd, 4> watched{{{other, POLLIN, 0},
                                 {lifeline_->descriptor(), POLLIN, 0},
                                 {output_descriptor(), POLLIN, 0},
                                 {companion ? companion->output_descriptor() : -1, POLLIN, 0}}};
  poll(watched.data(), watched.size(), moment_ms);
  if (watched[1].revents != 0 && !wait_status_) collect_status();
  collect_output();
  if (companion) companion->collect_output();
  return watched[0].revents != 0;
}

bool KeptProcess::has_ended() {
  pollfd lifeline{lifeline_->descriptor(), POLLIN, 0};
  return poll(&lifeline, 1, 0) > 0;
}

void KeptProcess::collect_status() {
  int status = 0;
  wait_status_ = receive_number(*lifeline_, status) ? status : SIGKILL;
}

void KeptProcess::collect_output() {
  if (!output_pipe_) return;
  // No more than a pipe holds, so that a process that prints for ever still meets its timeout.
  std::array<char, 65536> block;
  const ssize_t count = read(output_pipe_->descriptor(), block.data(), block.size());
  if (count == 0) output_pipe_.reset();
  if (count <= 0 || output_.size() > output_kept_) return;
  output_.append(block.data(), static_cast<std::size_t>(count));
  if (output_.size() > output_kept_) output_ = output_.substr(0, output_kept_) + "\n[cut here]\n";
}

std::vector<ProgramResult> run_programs(const std::vector<std::vector<std::string>>& commands,
                                        double timeout_seconds, int at_once, bool in_all) {
  constexpr std::size_t output_kept = 4 << 20;
  std::vector<ProgramResult> results(commands.size());
  std::atomic<std::size_t> next = 0;
  run_in_parallel(std::min(at_once, static_cast<int>(commands.size())), [&](int) {
    WakingTime time;
    for (std::size_t index = next++; index < commands.size(); index = next++) {
      std::vector<std::string> arguments = commands[index];
      arguments.insert(arguments.begin(), keep_flag);
      KeptProcess process(arguments, {}, output_kept);
      if (!in_all) time = {};
      while (!process.wait_status() && time.seconds() < timeout_seconds) {
        throw_if_interrupted();
        process.wait();
      }
      if (const auto status = process.wait_status()) {
        results[index].exit_code =
            WIFEXITED(*status) ? WEXITSTATUS(*status) : 128 + WTERMSIG(*status);
      }
      results[index].output = process.take_output();
    }
  });
  return results;
}

std::optional<std::filesystem::path> find_program(
    const std::string& name, const std::vector<std::filesystem::path>& other_folders) {
  const char* variable = std::getenv("PATH");
  std::istringstream listed(variable ? variable : "");
  std::vector<std::filesystem::path> folders;
  for (std::string folder; std::getline(listed, folder, ':');) folders.emplace_back(folder);
  folders.insert(folders.end(), other_folders.begin(), other_folders.end());
  for (const std::filesystem::path& folder : folders) {
    if (access((folder / name).c_str(), X_OK) == 0) return folder / name;
  }
  return std::nullopt;
}

}  // namespace histofw
