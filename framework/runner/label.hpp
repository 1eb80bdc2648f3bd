// What a library's file says about it, read without loading it.
#pragma once

#include <histofw/plugin_info.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <string>

#include "judge/signature.hpp"
#include "problem/workload.hpp"

namespace histofw {

struct Label {
  enum class Kind { none, plugin, problem, solution };

  Kind kind = Kind::none;
  std::string layout;    // of a plugin or a problem
  std::string workload;  // the same
  std::string name;      // of a plugin, if it is written as a plain string
  Calling calling;       // of a solution
};

// Throws UsageError if the file cannot be read.
Label read_label(const std::filesystem::path& library);

// "void solve(...)", for messages. Empty for a problem that takes a class.
std::string wanted_solve(const WorkloadInfo& workload);

// Says what to declare instead, if the problem takes a function and the library's does not fit.
std::optional<std::string> signature_fault(const std::filesystem::path& library,
                                           const WorkloadInfo& workload, Strictness strictness);

}  // namespace histofw
