// histofw new NAME [--workload W] [--cpu] [--problem]
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cerrno>
#include <map>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "compiler/shipped.hpp"
#include "experiment/catalog.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// What the templates call the plugin, so that they compile as they are.
constexpr std::string_view template_name = "my_plugin";

// The name also serves as a folder, a file and a CMake target.
void check_new_name(const std::string& name) {
  constexpr std::size_t longest = 64;
  const auto is_allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  if (name.empty() || name.size() > longest || name.front() == '-' ||
      !std::all_of(name.begin(), name.end(), is_allowed)) {
    throw UsageError(fmt::format("a plugin's name is up to {} letters, digits, '_' and '-', not {}",
                                 longest, in_quotes(name)));
  }
  constexpr std::array cmake_targets{"all",        "clean",         "depend",    "help",
                                     "install",    "preinstall",    "ALL_BUILD", "ZERO_CHECK",
                                     "edit_cache", "rebuild_cache", "INSTALL"};
  if (std::find(cmake_targets.begin(), cmake_targets.end(), name) != cmake_targets.end()) {
    throw UsageError(fmt::format("CMake keeps the name '{}' for itself; choose another", name));
  }
}

std::string with_each_replaced(std::string text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

// The content of each file of the new folder, by its name.
using Files = std::map<std::string, std::string>;

std::string filled(const std::filesystem::path& path, const std::string& name) {
  return with_each_replaced(File::open_to_read(path).read_all(UINT64_MAX), template_name, name);
}

Files filled_folder(const std::filesystem::path& folder, const std::string& name) {
  Files files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    files[with_each_replaced(entry.path().filename(), template_name, name)] =
        filled(entry.path(), name);
  }
  return files;
}

void write_folder(const std::string& name, const Files& files) {
  std::error_code error;
  if (!std::filesystem::create_directory(name, error)) {
    throw UsageError(fmt::format("cannot create the folder '{}': {}", name,
                                 error ? error.message() : "it exists already"));
  }
  try {
    for (const auto& [file, content] : files) {
      OutputFile(std::filesystem::path(name) / file).write(content);
    }
  } catch (const UsageError&) {
    std::filesystem::remove_all(name, error);
    throw;
  }
}

// `checked` are the arguments of check.
void print_next_steps(const std::string& name, const std::string& checked) {
  fmt::print("{0} check {1}\n{0} --experiment {2}/experiment.yaml\n",
             shell_word(program_invocation_name), checked, name);
}

void write_plugin(const std::string& name, const std::string& workload, bool for_cpu) {
  const char* extension = for_cpu ? "cpp" : "cu";
  Files files = filled_folder(
      shared_files() / "plugins" / workload / "starter" / (for_cpu ? "cpu" : "gpu"), name);
  std::string root = installation_root();
  for (const std::string special : {"\\", "\"", "$"})
    root = with_each_replaced(root, special, "\\" + special);
  files["CMakeLists.txt"] = with_each_replaced(
      with_each_replaced(filled(shared_files() / "templates/CMakeLists.txt.in", name),
                         "@EXTENSION@", extension),
      "@INSTALLATION@", root);
  write_folder(name, files);
  print_note(fmt::format("{}/ holds a working {} plugin. To check and time it:", name, workload));
  print_next_steps(name, fmt::format("{0}/{0}.{1}", name, extension));
}

// A shipped problem's simplest solution is its starter.
void write_solution(const std::string& name, const std::string& workload, bool for_cpu) {
  const std::string file = name + (for_cpu ? ".cpp" : ".cu");
  const char* simplest = for_cpu ? "serial" : "naive";
  const std::filesystem::path folder = shared_files() / "plugins" / workload;
  write_folder(name,
               {{file, filled(folder / (for_cpu ? "serial.cpp" : "naive.cu"), name)},
                {"experiment.yaml", fmt::format("workload: {}\nalgorithm: [\"builtin:{}\", {}]\n",
                                                workload, simplest, file)}});
  print_note(
      fmt::format("{}/ holds a working solution of {}. To check and time it:", name, workload));
  print_next_steps(name, fmt::format("{}/{} --workload {}", name, file, workload));
}

void write_problem(const std::string& name) {
  write_folder(name, filled_folder(shared_files() / "templates/problem", name));
  print_note(name + "/ holds a working problem with two solutions. To check one and time both:");
  print_next_steps(name, fmt::format("{0}/serial.cpp --workload {0}/problem.cpp", name));
}

int write_new_folder(const Arguments& arguments) {
  const ParsedFlags flags = parse_flags(arguments, new_command().flags);
  if (flags.positional.size() != 1) throw UsageError("new takes one name, as in: histofw new mine");
  const std::string& name = flags.positional.front();
  check_new_name(name);
  if (flags.has("problem")) {
    if (flags.has("workload") || flags.has("cpu"))
      throw UsageError("--problem goes with no other flag");
    write_problem(name);
    return exit_ok;
  }
  const std::string given = flags.get("workload").value_or(default_workload);
  if (is_source_name(given)) {
    throw UsageError(fmt::format(
        "new has starters only for the problems that come with histofw. To see the function that a "
        "solution of yours needs, run: histofw list {}",
        printable(shell_word(given))));
  }
  const std::string workload = lower_cased(given);
  std::vector<std::string> shipped;
  for (const auto& [problem, sources] : shipped_solutions()) shipped.push_back(problem);
  if (std::ranges::count(shipped, workload) == 0)
    throw UsageError("unknown problem " + in_quotes(workload) + suggestion(workload, shipped));
  const bool has_starter = exists(shared_files() / "plugins" / workload / "starter");
  (has_starter ? write_plugin : write_solution)(name, workload, flags.has("cpu"));
  return exit_ok;
}

}  // namespace

Command new_command() {
  return {"new",
          "new NAME [--workload NAME] [--cpu]\n       histofw new NAME --problem",
          "Write a working solution or problem to start from",
          {{"workload", Flag::Kind::value, "NAME",
            fmt::format("The problem (default {})", default_workload)},
           {"cpu", Flag::Kind::bare, "", "Write C++ for the CPU instead of CUDA"},
           {"problem", Flag::Kind::bare, "", "Write a problem of your own, with two solutions"}},
          write_new_folder};
}

}  // namespace histofw
