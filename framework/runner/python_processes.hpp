// Starting a judge or a worker inside the user's Python.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/kept_process.hpp"

namespace histofw {

struct PythonStart {
  std::set<std::string> packages;  // to import first
  std::optional<int> device = {};  // on which to start CUDA without being asked
};

// Empty unless the library is a manifest.
std::optional<PythonStart> python_start_for(const std::filesystem::path& library);

// $HISTOFW_PYTHON, or python3 on the PATH. Throws UsageError if there is none.
std::filesystem::path python_program();

// The command that makes a Python process a "judge" or a "worker".
std::vector<std::string> python_command(const std::string& role, const PythonStart& start);

// Importing PyTorch takes seconds. So one process does that, and the others are forks of it. It
// never runs a user's code.
// Has it start on the imports, and does not wait.
void preload_python(const std::set<std::string>& packages);
// The last two are as KeptProcess takes them. Throws UsageError.
std::unique_ptr<KeptProcess> fork_python(const std::string& role, const PythonStart& start,
                                         const std::vector<int>& inherited,
                                         std::size_t output_kept);

// The folders that Python reads its own code and its packages from. Throws UsageError.
std::vector<std::filesystem::path> python_folders();

}  // namespace histofw
