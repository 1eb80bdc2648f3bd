// Which problems a suite's folder has, and which files in another folder are attempts at each.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grading/submissions.hpp"

namespace histofw {

struct SuiteProblem {
  std::string name;  // its path within the suite, with no ending
  std::filesystem::path file;
  std::vector<Submission> attempts = {};  // each is named by its path among the solutions
};

// In the order of their numbers. `place` may also be one problem. Throws UsageError if there is
// none.
std::vector<SuiteProblem> find_problems(const std::filesystem::path& place);

// Fills in the attempts, and gives the solutions that name no one problem. Throws UsageError.
std::vector<std::string> match_solutions(const std::filesystem::path& folder,
                                         std::vector<SuiteProblem>& problems);

}  // namespace histofw
