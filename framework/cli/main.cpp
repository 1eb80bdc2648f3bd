#include <histofw/detail/entry.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "judge/judge.hpp"
#include "runner/discovery.hpp"
#include "runner/subprocess.hpp"
#include "support/build_info.hpp"
#include "support/errors.hpp"
#include "support/keeper.hpp"
#include "support/standard_streams.hpp"
#include "support/text.hpp"
#include "worker/protocol.hpp"
#include "worker/worker.hpp"

namespace histofw {
namespace {

std::vector<Command> named_commands() {
  return {
      list_command(),    limits_command(), report_command(), compare_command(),
      tune_command(),    submit_command(), new_command(),    check_command(),
      explain_command(), grade_command(),  suite_command(),
  };
}

bool asks_for(const Arguments& arguments, std::string_view flag) {
  const auto end = std::find(arguments.begin(), arguments.end(), "--");
  return std::any_of(arguments.begin(), end,
                     [&](const std::string& word) { return same_name(word, flag); });
}

std::string format_general_help() {
  std::string text = "\nCommands, each with its own --help:\n";
  for (const Command& other : named_commands())
    text += fitted(fmt::format("  {:<9} {}\n", other.name, other.summary), 12);
  return text +
         "\nProblems and solutions have flags of their own: see histofw list NAME.\n"
         "Exit codes: 0 all ran or was skipped; 1 bad usage or input; 2 a case failed, or\n"
         "the only one cannot run here; 3 a regression; 70 a fault in histofw itself.\n";
}

void print_help(const Command& command, const Arguments& arguments) {
  fmt::print("Usage: histofw {}\n\n{}\n", command.usage, fitted(command.summary, 0));
  if (!command.flags.empty()) fmt::print("\n{}", format_flags(command.flags));
  if (command.name.empty())
    fmt::print("{}{}", format_general_help(), format_chosen_flags(arguments));
}

// Removes the command's name from `arguments`.
Command take_command(Arguments& arguments) {
  if (arguments.empty() || arguments.front().starts_with('-')) return run_command();
  std::vector<std::string> names;
  for (const Command& command : named_commands()) {
    names.push_back(command.name);
    if (command.name != arguments.front()) continue;
    arguments.erase(arguments.begin());
    return command;
  }
  if (arguments.front() == "run" && !std::filesystem::exists("run"))
    throw UsageError(
        "running needs no command word; write histofw --workload NAME --algorithm FILE");
  const auto nearest = near_name(arguments.front(), names);
  if (nearest && !std::filesystem::exists(arguments.front())) {
    throw UsageError(fmt::format("{} is neither a command nor a file; did you mean '{}'?",
                                 in_quotes(arguments.front()), *nearest));
  }
  return run_command();
}

int dispatch(Arguments arguments) {
  if (asks_for(arguments, "--version")) {
    fmt::print("histofw {}\ncommit {}\nplugin ABI {}\nrecord format {}\nCUDA toolkit {}\n",
               build_info.version, build_info.commit, detail::abi_version, record_format,
               *build_info.cuda_toolkit == '\0' ? "none" : build_info.cuda_toolkit);
    return exit_ok;
  }
  // For the build: --prebuild ARCHITECTURES FLAGS SOURCE...
  if (arguments.size() > 3 && arguments.front() == "--prebuild") {
    Compiler().prebuild({arguments.begin() + 3, arguments.end()}, arguments[1], arguments[2]);
    return exit_ok;
  }
  const Command command = take_command(arguments);
  if (asks_for(arguments, "--help") || asks_for(arguments, "-h")) {
    print_help(command, arguments);
    return exit_ok;
  }
  return command.run(arguments);
}

int report(const std::exception& error, int code) {
  print_prose("histofw: " + message_of(error));
  return code;
}

}  // namespace
}  // namespace histofw

int main(int argc, char** argv) {
  using namespace histofw;
  // A write past the file size limit should fail as one to a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);
  if (argc > 2 && std::string_view(argv[1]) == keep_flag) execute_below_keeper(argv + 2);
  if (argc >= 2 && std::string_view(argv[1]) == worker_flag)
    return worker_main({argv + 2, argv + argc});
  if (argc == 2 && std::string_view(argv[1]) == judge_flag) return judge_main();
  guard_standard_streams();
  try {
    const int code = dispatch({argv + 1, argv + argc});
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw UsageError("cannot write to standard output");
    return code;
  } catch (const Interrupted& interrupted) {
    return report(interrupted, exit_interrupted);
  } catch (const GpuUnavailable& reason) {
    return report(reason, exit_case_failed);
  } catch (const WorkerLost& lost) {
    return report(std::runtime_error("a worker failed " + lost.message), exit_case_failed);
  } catch (const UsageError& error) {
    return report(error, exit_usage);
  } catch (const std::system_error& refusal) {
    return report(refusal, exit_usage);
  } catch (const std::bad_alloc& refusal) {
    return report(refusal, exit_usage);
  } catch (const std::exception& fault) {
    return report(std::logic_error(fmt::format(
                      "internal error: {}. This is a fault in histofw {}, not in how it was used.",
                      printable(fault.what()), build_info.commit)),
                  exit_own_fault);
  }
}
