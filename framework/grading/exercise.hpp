// An experiment, read as what every submission must run and what it is measured against.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "experiment/experiment.hpp"
#include "grading/rules.hpp"
#include "results/events.hpp"

namespace histofw {

class Exercise {
 public:
  // Checks the file and its inputs. Throws UsageError.
  Exercise(const std::filesystem::path& file, std::uint32_t seed, const Listener& listener);
  // For a problem of a suite. Of `settings` it takes those that mean something for this problem.
  Exercise(const std::filesystem::path& problem, Document document, const Layer& settings,
           const Listener& listener);
  Exercise(const Exercise&) = delete;
  Exercise& operator=(const Exercise&) = delete;

  // A submission before anything is known of it: with the macros and flags as its keys.
  const Plugin& blank_plugin() const { return blank_; }
  // They point at `plugin`. Throws UsageError if its parameters refuse the experiment's values.
  std::vector<Case> cases_for(const Plugin& plugin) const;
  // What sets an input apart from the others, for students: without its seed or its file's folder.
  std::string label_of(const Settings& input) const;
  // The experiment, the problem's source and the yardsticks' files.
  std::vector<std::filesystem::path> own_files() const;

  std::filesystem::path path;
  std::string name;
  GradingRules rules;
  const Workload* workload = nullptr;
  std::string metric;            // the phase that ranks
  std::vector<Case> outline;     // the cases of a GPU submission with no parameters
  std::vector<Settings> inputs;  // of those, each once
  std::vector<Case> yardsticks;
  std::vector<std::string> taken_settings;

 private:
  std::vector<Case> expand(const Document& document, const Catalog& catalog,
                           const Layer& overrides) const;
  void plan(const Document& written, std::optional<std::uint32_t> seed);
  void plan_yardsticks(const Document& written);

  Catalog catalog_;
  Plugin blank_;
  Plugin stand_in_;
  Document for_submissions_;
  Layer overrides_;
};

}  // namespace histofw
