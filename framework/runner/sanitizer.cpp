#include "runner/sanitizer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "compiler/toolchain.hpp"
#include "support/build_info.hpp"
#include "support/installation.hpp"
#include "support/kept_process.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr double sanitizing_seconds = 27;

struct Tool {
  const char* name;
  const char* finds;
};
constexpr std::array<Tool, 3> tools{{{"memcheck", "accesses out of bounds"},
                                     {"initcheck", "reads of unwritten memory"},
                                     {"racecheck", "races in shared memory"}}};

std::vector<std::string> launcher_of(const std::string& program, std::string_view tool) {
  std::vector<std::string> words = {program,
                                    "--tool",
                                    std::string(tool),
                                    "--show-backtrace",
                                    "device",
                                    "--report-api-errors",
                                    "no",
                                    "--print-limit",
                                    "20",
                                    "--target-processes",
                                    "application-only"};
  // Or a write past one buffer could land in the next, which is no error to the tool.
  if (tool == "memcheck") words.insert(words.end(), {"--padding", "4096"});
  words.insert(words.begin(), {"env", "HISTOFW_BARE_MEMORY=1"});
  return words;
}

// The tool's lines are marked, and an empty one ends a report. Those about a kernel give its
// address, as "+0x" or "at 0x".
std::optional<std::string> first_finding(const std::string& output) {
  constexpr std::string_view mark = "=========";
  std::istringstream lines(output);
  std::string report;
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(mark) || line.ends_with("COMPUTE-SANITIZER")) continue;
    if (!trimmed(line.substr(mark.size())).empty()) {
      report += line.substr(mark.size() + 1) + '\n';
      continue;
    }
    const auto has = [&](const char* text) { return report.find(text) != std::string::npos; };
    // NVIDIA's libraries order their shared memory in ways that racecheck does not follow.
    const bool is_libraries_race = has("Race reported") && (has("cusparse") || has("cublas"));
    if ((has("+0x") || has("at 0x")) && !has("Host API") && !is_libraries_race) return report;
    report.clear();
  }
  return std::nullopt;
}

// The first report, with the innermost source line that is not in a system header.
std::optional<std::string> first_host_finding(const std::string& output) {
  std::istringstream lines(output);
  std::string report;
  for (std::string line; std::getline(lines, line);) {
    const auto has = [&](const char* text) { return line.find(text) != std::string::npos; };
    if (report.empty() && has(": runtime error: ")) {
      if (!line.starts_with("/usr/")) return line;
      report = line.substr(line.find("runtime error: "));
    }
    if (report.empty() && has("ERROR: AddressSanitizer"))
      report = line.substr(line.find("Address"), line.find(" on ") - line.find("Address"));
    if (report.empty()) continue;
    if (has("READ of size") || has("WRITE of size"))
      report += ", " + line.substr(0, line.find(" at "));
    if (has("    #") && has(" /") && !has(" /usr/") && !has("(/"))
      return report + "\n  at" + line.substr(line.rfind(" /"));
  }
  return report.empty() ? std::nullopt : std::optional(report);
}

// On Red Hat, libasan.so is the linker script "INPUT ( /usr/lib64/libasan.so.8.0.0 )".
std::string address_sanitizer_runtime() {
  Words command = toolchain_for({"any.cpp"}).command;
  command.emplace_back("-print-file-name=libasan.so");
  std::string runtime(trimmed(run_programs({command}, sanitizing_seconds).front().output));
  std::string head(512, '\0');
  std::ifstream(runtime).read(head.data(), std::ssize(head));
  const std::size_t name = head.find("libasan.so.");
  if (head.starts_with("\177ELF") || name == std::string::npos) return runtime;
  const std::size_t start = head.find_last_of(" (", name) + 1;
  return head.substr(start, head.find_first_of(" )", name) - start);
}

std::string found_nothing(std::size_t inputs) {
  return fmt::format("found nothing on {} small input{}.", inputs, inputs == 1 ? "" : "s");
}

bool is_complete(const ProgramResult& result) {
  const auto has = [&](const char* text) { return result.output.find(text) != std::string::npos; };
  return result.exit_code && has("SUMMARY") && (has("\nOK\n") || has("\nSKIPPED\n")) &&
         !has("not supported");
}

}  // namespace

SanitizerResult run_under_compute_sanitizer(const std::vector<std::vector<std::string>>& commands,
                                            bool is_card_exclusive) {
  const auto program =
      find_program("compute-sanitizer",
                   {cuda_programs(), std::filesystem::path(build_info.nvcc_path).parent_path()});
  std::vector<std::vector<std::string>> runs;
  for (std::size_t index = 0; program && index < tools.size() * commands.size(); ++index) {
    runs.push_back(launcher_of(*program, tools.at(index / commands.size()).name));
    const auto& command = commands[index % commands.size()];
    runs.back().insert(runs.back().end(), command.begin(), command.end());
  }
  // Each run is a CUDA context of its own, which a small card has room for only a few of.
  const int at_once = is_card_exclusive ? 1 : std::clamp(usable_cores(), 2, 3);
  const std::vector<ProgramResult> results =
      run_programs(runs, sanitizing_seconds * (is_card_exclusive ? 2 : 1), at_once, true);

  std::vector<std::string> unchecked;
  for (std::size_t at = 0; at < tools.size(); ++at) {
    const Tool& tool = tools.at(at);
    bool is_checked = program.has_value();
    for (std::size_t command = 0; program && command < commands.size(); ++command) {
      const ProgramResult& result = results[at * commands.size() + command];
      if (const auto text = first_finding(result.output)) {
        return {SanitizerFinding{command, launcher_of(*program, tool.name), *text},
                fmt::format("compute-sanitizer's {} finds {}", tool.name, tool.finds)};
      }
      is_checked = is_checked && is_complete(result);
    }
    if (!is_checked) unchecked.emplace_back(tool.finds);
  }
  if (unchecked.empty()) {
    return {{}, "compute-sanitizer " + found_nothing(commands.size())};
  }
  return {{},
          fmt::format("Not checked, because compute-sanitizer {}: {}.",
                      program ? "failed or ran out of time" : "is not installed",
                      fmt::join(unchecked, ", "))};
}

SanitizerResult run_under_host_sanitizers(const std::vector<std::vector<std::string>>& commands) {
  const std::vector<std::string> launcher = {
      "env", "HISTOFW_BARE_MEMORY=1", "ASAN_OPTIONS=detect_leaks=0",
      "UBSAN_OPTIONS=print_stacktrace=1", "LD_PRELOAD=" + address_sanitizer_runtime()};
  std::vector<std::vector<std::string>> runs = commands;
  for (auto& run : runs) run.insert(run.begin(), launcher.begin(), launcher.end());
  const std::vector<ProgramResult> results =
      run_programs(runs, sanitizing_seconds, usable_cores(), true);
  for (std::size_t command = 0; command < results.size(); ++command) {
    if (const auto text = first_host_finding(results[command].output)) {
      return {SanitizerFinding{command, launcher, *text}, "a sanitizer finds a fault"};
    }
  }
  const auto has_run = [](const ProgramResult& result) {
    const auto has = [&](const char* text) {
      return result.output.find(text) != std::string::npos;
    };
    return (result.exit_code == 0 || has("\nSKIPPED\n")) && !has("cannot be preloaded");
  };
  return {{},
          std::ranges::all_of(results, has_run)
              ? "AddressSanitizer and UBSan " + found_nothing(commands.size())
              : "Not checked, because AddressSanitizer did not run to the end: accesses out of "
                "bounds, undefined behaviour."};
}

}  // namespace histofw
