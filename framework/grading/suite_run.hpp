// Running the attempts at a suite's problems. Each problem is graded as one exercise.
#pragma once

#include <map>

#include "experiment/document.hpp"
#include "grading/gradebook.hpp"
#include "grading/standings.hpp"
#include "grading/suite_files.hpp"

namespace histofw {

struct Suite {
  std::vector<SuiteProblem> problems;
  // The problems' own functions that the attempts are timed against.
  std::vector<std::string> yardsticks;
  // If it is set, there are no attempts, and this yardstick takes their place.
  std::string own_solution;
  Layer settings;  // each applies to the problems that have its key
  std::string settings_text;
  bool uses_sandbox = false;
  std::vector<std::filesystem::path> hidden;  // from the sandbox
  std::filesystem::path output;

  // Each share of the work keeps its grades in a folder of its own below this.
  std::filesystem::path books() const { return output / "attempts"; }
};

// Runs every `shares`th problem from `first`, apart from what the output folder has already. Throws
// UsageError and Interrupted, but never for what a problem or a solution does.
void run_suite(const Suite& suite, int first, int shares, const Listener& tell);

struct SuiteRow {
  std::string problem;
  std::string solution;  // empty if there is none
  Grade grade;
  Pace pace = {};
  std::map<std::string, Grade> yardsticks = {};
};

// What the output folder knows of each attempt.
std::vector<SuiteRow> read_suite(const Suite& suite);

Pace pace_of(const Grade& grade);

}  // namespace histofw
