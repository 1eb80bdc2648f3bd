#include "cli/check_report.hpp"

#include <fmt/format.h>

#include <cerrno>

#include "cli/case_flags.hpp"
#include "cli/console.hpp"
#include "report/remarks.hpp"
#include "results/results_file.hpp"
#include "runner/conformance.hpp"
#include "runner/sanitizer.hpp"
#include "support/installation.hpp"
#include "support/output_file.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// The flags for what `one` does not leave at its default, and for any size.
Arguments flags_that_repeat(const Case& one) {
  Arguments words = flags_that_name(one);
  Settings generator;
  if (one.input.values.contains("generate"))
    generator["generate"] = one.input.values.at("generate");
  Case usual = make_case(*one.workload, *one.plugin, {}, generator, {});
  for (const auto& [name, value] : one.params) {
    if (usual.params.contains(name) && value == usual.params[name]) continue;
    for (const std::string& word : flags_that_set(one, name, value)) words.push_back(word);
  }
  for (const auto& [name, value] : one.input.values) {
    if (name == "file" || (name != "generate" && value == usual.input.values[name])) continue;
    words.insert(words.end(), {"--" + name, format_value(value)});
  }
  for (const char* key : {"samples", "timeout"}) {
    words.insert(words.end(), {std::string("--") + key, format_value(one.measure.at(key))});
  }
  if (precision_of(one.measure) != one.workload->precision) {
    words.insert(words.end(),
                 {"--set", "measure.precision=" + format_value(one.measure.at("precision"))});
  }
  if (!one.input.path.empty()) words.push_back(one.input.path);
  return words;
}

// Keeps the case's input file for good.
Case kept(Case one, const std::optional<std::string>& file) {
  if (!file) return one;
  one.input.path = create_dated_folder("check-" + one.plugin->name) / "input";
  one.input.values["file"] = one.input.path.string();
  OutputFile(one.input.path).write(*file);
  return one;
}

void print_repeat(const Case& one, const Arguments& launcher, const Arguments& arguments) {
  Arguments words = launcher;
  words.emplace_back(program_invocation_name);
  words.insert(words.end(), arguments.begin(), arguments.end());
  fmt::print("\nThe smallest failing input: {}\nTo repeat it:\n{}\n",
             printable(format_settings(one.input.values)), trimmed(shell_words(words)));
}

Case built_for_sanitizer(Case one) {
  if (one.plugin->needs_gpu()) return one;
  const std::string own = one.params.contains(compiler_flags_name)
                              ? format_value(one.params[compiler_flags_name]) + " "
                              : "";
  one.params[compiler_flags_name] = own + host_sanitizer_flags;
  return one;
}

Arguments flags_for_sanitizer(const Case& one) {
  Arguments words = flags_that_repeat(built_for_sanitizer(one));
  words.insert(words.begin(), "--profile");
  return words;
}

SanitizerResult sanitize(const std::vector<Case>& cases) {
  const Plugin& plugin = *cases.front().plugin;
  if (Recipe{plugin.path}.is_python()) return {};
  // Python does not start under AddressSanitizer's preloaded library.
  if (!plugin.needs_gpu() && cases.front().workload->is_python) return {};
  if (!plugin.needs_gpu() && plugin.source.empty())
    return {.finding = {}, .summary = "Not checked by a sanitizer, which needs the source file."};
  const Case variant = built_for_sanitizer(cases.front());
  Executor executor(Mode::check, show_event);
  executor.expect({&variant});  // compiling is no part of the tools' time
  std::vector<Arguments> commands;
  for (const Case& one : cases) {
    commands.push_back(flags_for_sanitizer(one));
    commands.back().insert(commands.back().begin(), main_program());
  }
  show_status(plugin.name + ": sanitizers");
  SanitizerResult result = plugin.needs_gpu()
                               ? run_under_compute_sanitizer(
                                     commands, std::ranges::any_of(executor.hardware().gpus().cards,
                                                                   &GpuCard::is_exclusive))
                               : run_under_host_sanitizers(commands);
  show_status("");
  return result;
}

void print_failure(const ConformanceResult& result, Tier tier, const CheckOptions& options) {
  const ConformanceFailure& failure = *result.failure;
  fmt::print("FAILED: {}, in case {}\n{}", status_name(failure.record.status), result.passed + 1,
             printable_lines(failure.record.message));
  Case one = kept(failure.failed_case, failure.file);
  const std::optional<Settings>& changed = failure.record.changed_input;
  for (const auto& [name, value] : changed.value_or(Settings())) one.input.values[name] = value;
  Arguments words = flags_that_repeat(one);
  if (failure.record.status != Status::timeout && failure.record.culprit == Culprit::solution &&
      tier == Tier::quick) {
    if (const SanitizerResult sanitized = sanitize({one}); sanitized.finding) {
      fmt::print("\nOn that input, {}:\n{}", sanitized.summary,
                 printable_lines(sanitized.finding->text));
    }
    if (!is_failure(Executor(Mode::check, show_event).run(one).status)) {
      fmt::print(
          "Alone, this case passed. So the solution has a race, reads memory that it has not "
          "written, or keeps something from earlier cases, as in a static variable.\n");
      words = options.arguments;
      words.insert(words.begin(), "check");
    } else if (changed && changed->empty()) {
      fmt::print(
          "\nA run changes the input at random, so the command below may sometimes pass. To test a "
          "fix, run check again.\n");
    }
  }
  print_repeat(one, {}, words);
}

// Says so if the result is no pass.
bool is_pass(const ConformanceResult& result, Tier tier, const CheckOptions& options) {
  if (result.failure) {
    print_failure(result, tier, options);
    return false;
  }
  const auto skips = result.skipped.find(ordinary_kind);
  if (skips == result.skipped.end()) return true;
  fmt::print("{}: it skips {} {} at its default parameters: {}",
             result.passed > 0 ? "FAILED" : "NOT CHECKED", skips->second.count, ordinary_kind,
             printable_lines(skips->second.first_reason));
  return false;
}

void print_summary(const ConformanceResult& result, Tier tier) {
  std::size_t skipped = 0;
  std::string details;
  for (const auto& [kind, skips] : result.skipped) {
    skipped += skips.count;
    details += fmt::format("  skipped {} with {}: {}", skips.count, kind,
                           printable_lines(skips.first_reason));
  }
  for (const auto& [name, text] : result.warnings)
    details += fmt::format("  warning: {}\n", printable(text));
  fmt::print("{}: {} {}case{} passed{}\n{}", result.passed > 0 ? "OK" : "NOT CHECKED",
             result.passed, tier == Tier::large ? "large " : "", result.passed == 1 ? "" : "s",
             skipped > 0 ? fmt::format(", {} skipped", skipped) : "", details);
}

// Runs the workload's few small inputs for the sanitizers. Prints a finding, and gives what was
// checked if there is none.
std::optional<std::string> check_with_sanitizers(const Case& subject, const CheckOptions& options) {
  const TemporaryFolder folder;
  std::vector<Trial> trials =
      subject.workload->trials_with(options.held, Tier::quick, options.seed);
  std::erase_if(trials, [](const Trial& trial) { return !trial.is_sanitized; });
  if (trials.empty())
    return "Not checked by a sanitizer, because the problem has no small input.\n";
  std::vector<Case> cases;
  cases.reserve(trials.size());
  for (const Trial& trial : trials) {
    cases.push_back(case_of_trial(subject, trial, {}, Tier::quick,
                                  folder.path() / std::to_string(cases.size())));
  }
  const SanitizerResult result = sanitize(cases);
  if (!result.finding) return result.summary.empty() ? "" : result.summary + '\n';
  const SanitizerFinding& finding = *result.finding;
  fmt::print("FAILED: {}\n{}", result.summary, printable_lines(finding.text));
  const Case one = kept(cases[finding.command], trials[finding.command].file);
  print_repeat(one, finding.launcher, flags_for_sanitizer(one));
  return std::nullopt;
}

}  // namespace

CheckOutcome check_and_report(const Case& subject, const CheckOptions& options,
                              Executor& executor) {
  const Plugin& plugin = *subject.plugin;
  const Case usual = make_case(*subject.workload, plugin, subject.params, {}, {});
  const Resolution resolved = resolve(usual, executor.hardware());
  if (const auto& obstacle = resolved.obstacle) {
    const bool is_own_fault = !plugin.source.empty() && is_failure(obstacle->status);
    fmt::print("{}: {}", is_own_fault ? "FAILED" : "NOT CHECKED",
               printable_lines(obstacle->message));
    if (resolved.lacks_only_a_gpu && !plugin.source.empty() && !is_python_name(plugin.path))
      fmt::print("The file compiles, but it must run on a GPU to be checked.\n");
    return is_failure(obstacle->status) ? CheckOutcome::failed : CheckOutcome::not_checked;
  }
  const ConformanceResult quick =
      check_conformance(subject, {.seed = options.seed, .held = options.held}, executor);
  const auto sanitized =
      is_pass(quick, Tier::quick, options) ? check_with_sanitizers(subject, options) : std::nullopt;
  if (!sanitized) return CheckOutcome::failed;
  print_summary(quick, Tier::quick);
  fmt::print("{}", *sanitized);
  if (quick.passed == 0) {
    if (quick.skipped.contains(refused_kind))
      fmt::print("To try a size that the problem takes, give it as a flag, as in a run.\n");
    return CheckOutcome::not_checked;
  }
  // These depend on the problem's defaults, which may be too small to show a fault.
  if (Settings sizes = quick.largest; subject.workload->is_python) {
    sizes.erase("seed");
    if (!sizes.empty())
      fmt::print("The largest sizes tried: {}\n", printable(format_settings(sizes)));
    if (quick.passed == 1 && subject.workload->suite.empty()) {
      fmt::print(
          "No size was varied. check varies each parameter of inputs whose default is a whole "
          "number above 3, unless a flag sets it.\n");
    }
  }
  if (!options.goes_on_to_large) return CheckOutcome::passed;
  const ConformanceResult large = check_conformance(
      subject, {.tier = Tier::large, .seed = options.seed, .held = options.held}, executor);
  if (!is_pass(large, Tier::large, options)) return CheckOutcome::failed;
  print_summary(large, Tier::large);
  return large.passed > 0 ? CheckOutcome::passed : CheckOutcome::failed;
}

}  // namespace histofw
