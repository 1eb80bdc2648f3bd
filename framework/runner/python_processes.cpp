#include "runner/python_processes.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "compiler/python_source.hpp"
#include "results/record_json.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"
#include "worker/protocol.hpp"

namespace histofw {
namespace {

std::string python_request(const std::string& role, const PythonStart& start) {
  return json_line(
      {{"role", role}, {"packages", start.packages}, {"device", start.device.value_or(-1)}});
}

[[noreturn]] void refuse_python(const std::string& output) {
  const std::string_view text = trimmed(output);
  throw UsageError(
      fmt::format("histofw cannot run in the Python {}: {}", in_quotes(python_program().string()),
                  text.empty() ? "it ended" : printable(text.substr(text.rfind('\n') + 1))));
}

struct Spawner {
  explicit Spawner(std::pair<File, File> sockets = socket_pair())
      : channel(std::move(sockets.first)),
        process(arguments(), {sockets.second.descriptor()}, 1 << 16) {}

  static std::vector<std::string> arguments() {
    std::vector<std::string> words = python_command("spawner", {});
    words.insert(words.begin(), keep_flag);
    return words;
  }

  Channel channel;
  KeptProcess process;
};

Spawner& the_spawner() {
  static std::optional<Spawner> spawner;
  if (!spawner || spawner->process.has_ended()) spawner.emplace();
  return *spawner;
}

}  // namespace

std::optional<PythonStart> python_start_for(const std::filesystem::path& library) {
  if (!is_python_library(library)) return std::nullopt;
  return PythonStart{packages_of(library)};
}

std::filesystem::path python_program() {
  const char* named = std::getenv("HISTOFW_PYTHON");
  const std::string name = named && *named != '\0' ? named : "python3";
  const auto found = name.find('/') == std::string::npos
                         ? find_program(name)
                         : std::optional<std::filesystem::path>(name);
  if (found && access(found->c_str(), X_OK) == 0 && !is_directory(*found)) return absolute(*found);
  throw UsageError(
      fmt::format("a .py file needs Python, and there is no program {}; install it, or "
                  "name it in HISTOFW_PYTHON",
                  in_quotes(name)));
}

std::vector<std::string> python_command(const std::string& role, const PythonStart& start) {
  return {python_program(), "-u", installation_root() / "lib/histofw/python/start.py",
          python_request(role, start)};
}

void preload_python(const std::set<std::string>& packages) {
  the_spawner().channel.send(python_request("", {packages}));
}

std::unique_ptr<KeptProcess> fork_python(const std::string& role, const PythonStart& start,
                                         const std::vector<int>& inherited,
                                         std::size_t output_kept) {
  Spawner& spawner = the_spawner();
  const auto fork = [&](const std::vector<int>& descriptors) {
    spawner.channel.send(python_request(role, start), descriptors);
  };
  try {
    return std::make_unique<KeptProcess>(fork, inherited, output_kept);
  } catch (const UsageError&) {
    spawner.process.wait();
    refuse_python(spawner.process.take_output());
  }
}

std::vector<std::filesystem::path> python_folders() {
  const ProgramResult ran = run_programs({python_command("folders", {})}, 60).front();
  if (ran.exit_code != 0) refuse_python(ran.output);
  std::vector<std::filesystem::path> folders = {python_program()};
  std::istringstream lines(ran.output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('/')) folders.emplace_back(line);
  }
  return folders;
}

}  // namespace histofw
