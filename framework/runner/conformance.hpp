// The suite that every plugin must pass: its workload's trials, at default and random parameters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "experiment/case.hpp"
#include "runner/executor.hpp"

namespace histofw {

// What a case is counted as if its parameters are not the defaults.
inline constexpr const char* other_parameters_kind = "other parameters";
inline constexpr const char* refused_kind = "inputs that the problem does not take";

struct ConformanceFailure {
  Case failed_case;
  std::optional<std::string> file;  // the bytes of its input file, if it has one
  Record record;
};

struct ConformanceResult {
  struct Skips {
    std::size_t count = 0;
    std::string first_reason;
  };

  std::size_t passed = 0;
  Settings largest;                      // of each input key, among the cases that passed
  std::map<std::string, Skips> skipped;  // by the trial's kind
  std::optional<ConformanceFailure> failure;
  std::map<std::string, std::string>
      warnings;  // of the last case that passed, which is the largest
};

struct ConformanceOptions {
  Tier tier = Tier::quick;
  std::uint64_t seed = 1;
  // Above 1, takes only this share of the trials that have no random parameters, for slow tools.
  std::size_t thinning = 1;
  // Leaves out long inputs and the tiny parameters that make many launches, for the slowest tools.
  bool is_brief = false;
  bool draws_parameters = true;
  Settings bounds = {};  // on the time and memory of one case, as keys of `measure`
  Settings held = {};    // input keys that are not varied
};

// `subject` gives the workload, the plugin, and the macros and flags that it is compiled with.

// The trial's file, if it has one, is written to `file`.
Case case_of_trial(const Case& subject, const Trial& trial, Settings params, Tier tier,
                   const std::filesystem::path& file);

// Stops at the first failure, which is the smallest. The executor should be in Mode::check.
ConformanceResult check_conformance(const Case& subject, const ConformanceOptions& options,
                                    Executor& executor);

}  // namespace histofw
