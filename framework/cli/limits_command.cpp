// histofw limits
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/terminal.hpp"
#include "runner/executor.hpp"
#include "support/errors.hpp"
#include "support/notes.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

int show_limits(const Arguments& arguments) {
  const ParsedFlags flags = parse_flags(arguments, {});
  if (!flags.positional.empty()) {
    throw UsageError("limits takes no argument such as " + in_quotes(flags.positional.front()));
  }
  Executor executor(Mode::timed);
  Table table{"", {{"limit"}, {"GB/s", true}, {"what"}, {"hardware"}}, {}};
  int code = exit_ok;
  const auto add = [&](const char* name, int device, const char* what,
                       const std::string& hardware) {
    const auto rate = executor.limit(name, device);
    if (!rate) code = exit_case_failed;
    table.rows.push_back({name, rate ? format_figure(*rate) : "failed", what, hardware});
  };
  const GpuSurvey& survey = executor.gpus();
  for (int device = 0; device < std::ssize(survey.cards); ++device) {
    const std::string card = fmt::format("GPU {}: {}", device, survey.cards[device].name);
    add("deviceRead", device, "a kernel reads device memory", card);
    add("deviceCopy", device, "device to device, both directions counted", card);
    add("link", device, "pinned host memory to the device", card);
  }
  add("hostRead", 0, "all cores read host memory",
      fmt::format("{} cores: {}", usable_cores(), cpu_model()));
  fmt::print("{}", format_table(table));
  if (survey.cards.empty()) print_note("note: the GPU limits are skipped: " + survey.absence);
  return code;
}

}  // namespace

Command limits_command() {
  return {"limits", "limits", "Measure the bandwidths that bound every algorithm", {}, show_limits};
}

}  // namespace histofw
