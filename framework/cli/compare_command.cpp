// histofw compare OLD NEW
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/comparison.hpp"
#include "report/result_folders.hpp"
#include "support/errors.hpp"
#include "support/notes.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

double parse_threshold(std::string_view text) {
  const bool has_sign = text.ends_with('%');
  const auto percent = parse_real(text.substr(0, text.size() - has_sign));
  // A bare 0.05 may mean 5% as well as 0.05%.
  if (!percent || *percent < 0 || (!has_sign && *percent > 0 && *percent < 1)) {
    throw UsageError("--threshold takes a percentage, such as 5% or 0.5%, not " + in_quotes(text));
  }
  return *percent / 100;
}

int compare_folders(const Arguments& arguments) {
  const ParsedFlags flags = parse_flags(arguments, compare_command().flags);
  if (flags.positional.size() != 2)
    throw UsageError("compare takes two results folders, OLD and NEW");
  const double threshold = parse_threshold(flags.get("threshold").value_or("3%"));
  const std::vector<Record> before = read_result_folders({flags.positional[0]});
  const std::vector<Record> after = read_result_folders({flags.positional[1]});
  const Comparison comparison = compare_runs(before, after, threshold);
  for (const std::string& warning : comparison.warnings) print_note("warning: " + warning);
  fmt::print("{}", format_comparison(comparison));
  if (comparison.count(Verdict::unsure) > 0) {
    print_note(
        "note: more samples (--samples, --timeBudget) or a quieter machine settle unsure cases");
  }
  if (comparison.count(Verdict::only_old) + comparison.count(Verdict::only_new) ==
      comparison.cases.size()) {
    throw UsageError(
        "OLD and NEW share no case; input, algorithm, parameters, metric and cache must match");
  }
  return comparison.has_regression() ? exit_regression : exit_ok;
}

}  // namespace

Command compare_command() {
  return {
      "compare",
      "compare OLD NEW [--threshold 3%]",
      "Say which cases of two runs became faster or slower",
      {{"threshold", Flag::Kind::value, "PERCENT", "The smallest change that counts (default 3%)"}},
      compare_folders};
}

}  // namespace histofw
