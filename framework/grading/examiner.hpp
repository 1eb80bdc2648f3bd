// Checks and times one compiled submission after another.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "grading/builds.hpp"
#include "grading/grade.hpp"
#include "grading/standings.hpp"
#include "runner/executor.hpp"

namespace histofw {

GradeStatus grade_status_of(Status status, Culprit culprit);

// The host's times vary from process to process, and other work only ever adds to them. So unless
// a GPU's kernel is what counts, this is the fastest of a few runs, or the one that failed.
Record time_for_grading(Executor& timer, const Case& one, const std::string& metric);

class Examiner {
 public:
  // `timer` gives all submissions the same limits.
  Examiner(const Exercise& exercise, const GradingSandbox& sandbox, Executor& timer,
           std::uint32_t seed, std::map<std::string, Pace> yardsticks = {});

  // Throws only for what is no fault of the submission's: UsageError and Interrupted.
  Grade examine(const Staged& staged, const Builds& all_builds);

 private:
  // These throw the Grade of a submission that fails.
  Plugin describe(const Staged& staged, const Builds& builds) const;
  void require_devices(const std::vector<Case>& cases);
  // Removes the cases of settings that the submission declines, unless it declines all.
  std::size_t check(std::vector<Case>& cases, const Staged& staged);
  Grade time(const std::vector<Case>& cases, const Staged& staged, const Builds& builds);

  // Times it again while it just misses a threshold.
  Grade time_patiently(const std::vector<Case>& cases, const Staged& staged, const Builds& builds);
  std::vector<std::string> launcher(const Staged& staged) const;
  std::string without_paths(std::string text, const Staged& staged) const;

  const Exercise& exercise_;
  const GradingSandbox& sandbox_;
  Executor& timer_;
  std::map<std::string, Pace> yardsticks_;
  std::uint32_t check_seed_;
};

}  // namespace histofw
