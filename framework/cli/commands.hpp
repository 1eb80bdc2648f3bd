// One file for each command. Each gets the arguments after its name, and gives the exit code.
#pragma once

#include <string>
#include <vector>

#include "cli/flags.hpp"
#include "cluster/sbatch_options.hpp"
#include "experiment/catalog.hpp"

namespace histofw {

struct Command {
  std::string name;  // empty for the command that runs cases
  std::string usage;
  std::string summary;
  std::vector<Flag> flags;
  int (*run)(const Arguments& arguments);
};

Command run_command();
Command list_command();
Command limits_command();
Command report_command();
Command compare_command();
Command tune_command();
Command submit_command();
Command new_command();
Command check_command();
Command explain_command();
Command grade_command();
Command suite_command();

// For `submit suite`, which also takes `own_flags`.
int submit_suite(const Arguments& arguments, const SbatchOptions& sbatch,
                 std::vector<Flag> own_flags);

// What `list` says of the workload and the algorithm that the arguments name, if they name any.
std::string format_chosen_flags(const Arguments& arguments);

}  // namespace histofw
