// histofw limits
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/terminal.hpp"
#include "runner/executor.hpp"
#include "support/errors.hpp"
#include "support/system.hpp"
#include "support/text.hpp"
#include "worker/arithmetic.hpp"

namespace histofw {
namespace {

int show_limits(const Arguments& arguments) {
  const ParsedFlags flags = parse_flags(arguments, {});
  if (!flags.positional.empty()) {
    throw UsageError("limits takes no argument such as " + in_quotes(flags.positional.front()));
  }
  Executor executor(Mode::timed, show_event);
  Table table{"", {{"limit"}, {"GB/s", true}, {"what"}, {"hardware"}}, {}};
  int code = exit_ok;
  const auto add = [&](Limit limit, const std::vector<int>& devices, const char* what,
                       const std::string& hardware) {
    const auto rate = executor.hardware().rate_of(limit, devices);
    if (!rate) code = exit_case_failed;
    table.rows.push_back(
        {limit_name(limit), rate ? format_figure(*rate) : "failed", what, hardware});
  };
  const GpuSurvey& survey = executor.hardware().gpus();
  const auto label_of = [&](int device) {
    return fmt::format("GPU {}: {}", device, survey.cards[device].name);
  };
  for (int device = 0; device < std::ssize(survey.cards); ++device) {
    const std::string card = label_of(device);
    add(Limit::device_read, {device}, "a kernel reads device memory", card);
    add(Limit::device_copy, {device}, "device to device, both directions counted", card);
    add(Limit::link, {device}, "pinned host memory to the device", card);
    add(Limit::host_and_link, {device}, "the link and all cores read host memory", card);
  }
  add(Limit::host_read, {}, "all cores read host memory",
      fmt::format("{} cores: {}", usable_cores(), cpu_model()));
  fmt::print("{}", format_table(table, output_width()));
  table = {"", {{"limit"}, {"GFLOP/s", true}, {"what"}, {"hardware"}}, {}};
  for (int device = 0; device < std::ssize(survey.cards); ++device) {
    const std::string& architecture = survey.cards[device].architecture;
    for (const Limit limit : arithmetic_limits) {
      if (!has_arithmetic(limit, architecture)) continue;
      add(limit, {device},
          limit == Limit::fp32   ? "multiply-adds, each two operations"
          : limit == Limit::fp64 ? "multiply-adds, on the fastest units"
                                 : "multiply-adds on tensor cores",
          label_of(device));
    }
    if (!knows_tensor_cores(architecture))
      print_prose("note: histofw cannot measure the tensor cores of " + architecture);
  }
  if (!table.rows.empty()) fmt::print("\n{}", format_table(table, output_width()));
  if (survey.cards.empty()) print_prose("note: the GPU limits are skipped: " + survey.absence);
  return code;
}

}  // namespace

Command limits_command() {
  return {"limits", "limits", "Measure the top speeds of memory and arithmetic", {}, show_limits};
}

}  // namespace histofw
