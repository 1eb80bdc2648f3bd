#include "diagnosis/explanation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <sstream>

#include "diagnosis/causes.hpp"
#include "results/describe.hpp"
#include "results/figures.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr std::size_t most_kernel_rows = 6;

// Lines after the first are indented as far as `lead` is long.
std::string explanation_paragraph(const std::string& text, const std::string& lead = "") {
  return word_wrapped(lead + printable(text), 80, lead.size()) + '\n';
}

std::string explanation_headline(const Record& record) {
  std::string text = fmt::format("{} solves {} correctly, in {} a run.", record.algorithm,
                                 record.workload, time_label(record.ms.at("kernel").median));
  if (const auto share = figure_of(record, "limitShare")) {
    text += fmt::format(" That is {} of the {} limit.",
                        *share < 0.1 ? "under 0.1%" : fmt::format("{:.1f}%", *share),
                        record.limit_name);
  }
  if (record.energy) {
    text += fmt::format(" A run takes {} J, at {:.0f} W.", format_figure(record.energy->joules),
                        record.energy->watts);
  }
  return explanation_paragraph(text);
}

// A compiler's message keeps its lines, as it points at a column.
std::string explanation_of_failure(const Record& record) {
  std::string text = explanation_paragraph(
      is_failure(record.status)
          ? fmt::format("{} has no time to explain, as its status is '{}'. Fix that first{}.",
                        record.algorithm, status_name(record.status),
                        record.status == Status::wrong
                            ? "; histofw check finds the smallest input that fails"
                            : "")
          : record.algorithm + " cannot run here, so it has no time to explain.");
  std::istringstream lines(record.message);
  for (std::string line; std::getline(lines, line);)
    text += line.size() <= 78 ? "  " + printable(line) + '\n' : explanation_paragraph(line, "  ");
  return text;
}

std::string kernel_cell(const std::string& name) {
  return fmt::format("{:<19.19}", printable(short_kernel_name(name)));
}

std::string kernels_left_out(std::size_t count) {
  return count > most_kernel_rows ? fmt::format("and {} more\n", count - most_kernel_rows) : "";
}

std::string spill_cell(const KernelUsage& usage) {
  return usage.spill_bytes == 0 && usage.stack_bytes > 0 ? "stack"
                                                         : fmt::format("{} B", usage.spill_bytes);
}

std::string counted_kernels(const Record& record) {
  constexpr auto row = "{:<19} {:>8} {:>5} {:>10} {:>6} {:>9} {:>9} {:>7}\n";
  std::string text = fmt::format(row, "kernel", "launches", "time", "traffic", "/least",
                                 "occupancy", "registers", "spills");
  const std::span all(record.kernel_counters);
  for (const KernelCounters& kernel : all.first(std::min(all.size(), most_kernel_rows))) {
    const Counters& values = kernel.values;
    const auto cell = [&](const char* name, const auto& format) -> std::string {
      return values.contains(name) ? format(values.at(name)) : "-";
    };
    const auto whole = [](double value) { return fmt::format("{:.0f}", value); };
    const auto percent = [&](double value) { return whole(value) + '%'; };
    const KernelUsage* usage = usage_of(record, kernel.name);
    text += fmt::format(
        row, kernel_cell(kernel.name), cell("launches", whole),
        percent(100 * values.at("ms") / record.counters.at("ms")),
        cell("trafficBytes", [](double bytes) { return format_bytes(std::llround(bytes)); }),
        cell("trafficRatio",
             [](double ratio) { return fmt::format("{:.{}f}", ratio, ratio < 100 ? 2 : 0); }),
        cell("occupancy", percent), cell("registers", whole),
        usage ? spill_cell(*usage)
              : cell("localBytes", [](double bytes) { return bytes > 0 ? "some" : "none"; }));
  }
  return text + kernels_left_out(all.size());
}

std::string compiled_kernels(const Record& record) {
  constexpr auto row = "{:<19} {:>9} {:>9} {:>9} {:>14}\n";
  std::string text = fmt::format(row, "kernel", "registers", "spills", "stack", "shared memory");
  const auto bytes = [](std::uint64_t count) { return fmt::format("{} B", count); };
  const std::span all(record.kernels);
  for (const KernelUsage& kernel : all.first(std::min(all.size(), most_kernel_rows))) {
    text += fmt::format(row, kernel_cell(kernel.name), kernel.registers, bytes(kernel.spill_bytes),
                        bytes(kernel.stack_bytes), bytes(kernel.shared_bytes));
  }
  return text + kernels_left_out(all.size());
}

}  // namespace

std::string format_explanation(const Record& record) {
  const bool is_ok = record.status == Status::ok;
  std::string text = is_ok ? explanation_headline(record) : explanation_of_failure(record);
  if (!record.kernel_counters.empty()) {
    text += '\n' + counted_kernels(record);
  } else if (!record.kernels.empty() && !is_failure(record.status)) {
    text += '\n' + compiled_kernels(record);
  }
  if (!record.diagnosis.empty()) text += '\n';
  for (std::size_t index = 0; index < record.diagnosis.size(); ++index) {
    text +=
        explanation_paragraph(record.diagnosis[index].message,
                              record.diagnosis.size() > 1 ? fmt::format("{}. ", index + 1) : "");
  }
  std::string remarks;
  if (is_ok && record.placement == "cpu")
    remarks += explanation_paragraph(
        "It runs on the CPU, and histofw reads only a GPU's counters and energy.");
  for (const auto& [name, warning] : record.warnings)
    remarks += explanation_paragraph(fmt::format("{}: {}", name, warning), "- ");
  return text + (remarks.empty() ? "" : '\n' + remarks);
}

}  // namespace histofw
