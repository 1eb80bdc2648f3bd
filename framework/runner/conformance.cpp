#include "runner/conformance.hpp"

#include <histofw/random.hpp>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "support/errors.hpp"
#include "support/output_file.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// Every magnitude is as likely as another, and the ends of the range come up often.
std::int64_t random_whole(Random& random, std::int64_t low, std::int64_t high) {
  const std::uint64_t kind = random.below(10);
  if (kind < 2) return kind == 0 ? low : high;
  const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
  const std::uint64_t reach =
      span >> random.below(std::max<std::uint64_t>(std::bit_width(span), 1));
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + random.below(reach + 1));
}

Value random_value(Random& random, const Parameter& parameter, bool extreme) {
  const Value& example = parameter.default_value;
  if (std::holds_alternative<bool>(example)) return random.below(2) == 0;
  if (std::holds_alternative<std::int64_t>(example)) {
    const auto usual = std::get<std::int64_t>(example);
    const auto low = std::get<std::int64_t>(parameter.minimum);
    return random_whole(random, extreme || usual <= 0 ? low : std::max(low, usual / 64),
                        std::get<std::int64_t>(parameter.maximum));
  }
  if (std::holds_alternative<double>(example)) {
    const double low = std::get<double>(parameter.minimum);
    return low + random.fraction() * (std::get<double>(parameter.maximum) - low);
  }
  if (parameter.choices.empty()) return example;
  return parameter.choices[random.below(parameter.choices.size())];
}

bool is_drawn(const Key& key) {
  return !key.is_compiled() && !key.is_added() && key.name() != "devices";
}

Settings random_parameters(Random& random, const Plugin& plugin, bool extreme) {
  Settings params;
  for (const Key& key : plugin.keys) {
    if (key.name() == "gpus") {
      // Naming one card several times splits the work on any machine.
      params["devices"] = fmt::format("{}", fmt::join(std::vector(random.between(1, 3), 0), ","));
    } else if (is_drawn(key) && random.below(4) != 0) {
      params[key.name()] = random_value(random, key.parameter, extreme);
    }
  }
  return params;
}

}  // namespace

Case case_of_trial(const Case& subject, const Trial& trial, Settings params, Tier tier,
                   const std::filesystem::path& file) {
  // Three samples are two runs on the input and one on a varied input. Python compiles in its turn.
  Settings measure = {
      {"samples", std::int64_t{tier == Tier::quick ? 3 : 1}},
      {"timeout", tier == Tier::quick && !is_python_name(subject.plugin->path) ? 120.0 : 600.0}};
  if (const auto precision = precision_of(subject.measure))
    measure["precision"] = precision_name(*precision);
  Settings input = trial.input;
  if (trial.file) {
    OutputFile(file).write(*trial.file);
    input["file"] = file.string();
  }
  params.insert(subject.params.begin(), subject.params.end());
  Case one = make_case(*subject.workload, *subject.plugin, params, input, measure);
  if (trial.file) one.input.path = file;
  return one;
}

ConformanceResult check_conformance(const Case& subject, const ConformanceOptions& options,
                                    Executor& executor) {
  const int random_draws = !options.draws_parameters ? 0 : options.is_brief ? 1 : 2;
  const Workload& workload = *subject.workload;
  const Plugin& plugin = *subject.plugin;
  const bool has_choices = std::ranges::any_of(plugin.keys, is_drawn);
  const TemporaryFolder folder;
  const std::vector<Trial> trials = workload.trials_with(options.held, options.tier, options.seed);
  ConformanceResult result;

  for (std::size_t index = 0; index < trials.size() && !result.failure; ++index) {
    const Trial& trial = trials[index];
    if (!trial.random_parameters && index % options.thinning != 0) continue;
    if (options.is_brief && !trial.extreme_parameters) continue;
    executor.tell(
        event::Activity{fmt::format("{}: input {} of {}", plugin.name, index + 1, trials.size())});
    Random random(options.seed, index);
    const int draws = trial.random_parameters && has_choices ? random_draws : 0;
    for (int draw = 0; draw <= draws && !result.failure; ++draw) {
      const auto skip = [&](const std::string& kind, const std::string& reason) {
        ConformanceResult::Skips& skips = result.skipped[kind];
        if (skips.count++ == 0) skips.first_reason = reason;
      };
      const bool is_extreme = trial.extreme_parameters && !options.is_brief;
      Case one = case_of_trial(
          subject, trial, draw == 0 ? Settings() : random_parameters(random, plugin, is_extreme),
          options.tier, folder.path() / fmt::format("input-{}", index));
      // A few small ones repeat as often as a timed case does.
      if (trial.is_sanitized) one.measure["samples"] = std::int64_t{24};
      for (const auto& [key, bound] : options.bounds) one.measure[key] = bound;
      try {
        workload.check_input(one.input);
      } catch (const UsageError& too_large) {
        if (options.tier == Tier::quick) throw;
        skip("inputs too large for this machine", too_large.what());
        break;
      }
      const Record record = executor.run(one, {.tests_check = index + 1 == trials.size()});
      if (record.status == Status::ok) {
        ++result.passed;
        result.warnings = record.warnings;
        for (const auto& [name, value] : trial.input) {
          Value& largest = result.largest.emplace(name, value).first->second;
          largest = std::max(largest, value);
        }
      }
      if (is_failure(record.status)) result.failure = {one, trial.file, record};
      if (record.status != Status::skipped) continue;
      const bool is_large_and_ordinary = options.tier == Tier::large && trial.kind == ordinary_kind;
      skip(record.culprit == Culprit::problem ? refused_kind
           : draw > 0                         ? other_parameters_kind
           : is_large_and_ordinary            ? "large inputs"
                                              : trial.kind,
           record.message);
    }
  }
  executor.end_worker();
  executor.tell(event::Activity{});
  return result;
}

}  // namespace histofw
