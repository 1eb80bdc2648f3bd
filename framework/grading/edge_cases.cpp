#include "grading/edge_cases.hpp"

#include <fmt/format.h>

#include <set>

#include "support/checksum.hpp"
#include "support/key.hpp"
#include "support/text.hpp"

namespace histofw {

std::uint32_t edge_case_seed(std::uint32_t seed) {
  return std::stoul(checksum_of_text(std::to_string(seed)).substr(0, 4), nullptr, 16);
}

std::string with_parameters(const std::string& input, Settings params) {
  params.erase("devices");
  params.erase(compiler_flags_name);
  return params.empty() ? input : input + ", with " + format_settings(params);
}

std::string describe_trial(const ConformanceFailure& failure) {
  Settings input = failure.failed_case.input.values;
  input.erase("file");
  std::string keys = with_parameters(format_settings(input), failure.failed_case.params);
  if (!failure.file) return keys;
  return fmt::format("{}; a file of {}: {}", keys, format_bytes(failure.file->size()),
                     in_quotes(*failure.file));
}

void check_yardsticks(const Exercise& exercise, Executor& timer, std::uint32_t seed) {
  if (!exercise.rules.tries_edge_cases) return;
  timer.set_mode(Mode::check);
  std::set<const Plugin*> seen;
  for (const Case& one : exercise.yardsticks) {
    if (one.plugin->source.empty() || !seen.insert(one.plugin).second) continue;
    const auto failure =
        check_conformance(one, {.seed = edge_case_seed(seed), .draws_parameters = false}, timer)
            .failure;
    if (!failure) continue;
    timer.tell(event::Warning{printable(fmt::format(
        "the yardstick {} fails the edge case {}, and a submission that does so gets no points: {}",
        one.plugin->name, describe_trial(*failure), first_line_of(failure->record.message)))});
  }
  timer.set_mode(Mode::timed);
}

}  // namespace histofw
