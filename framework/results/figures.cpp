#include "results/figures.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "results/describe.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

using Amount = std::optional<double>;

constexpr std::string_view section_time_prefix = "section.";
constexpr std::string_view section_rate_prefix = "sectionRate.";
constexpr std::string_view counter_prefix = "counter.";

double phase_ms(const Record& record, const std::string& phase) {
  return record.ms.at(phase).median;
}

Amount ratio(Amount above, Amount below) {
  return above && below && *above > 0 && *below > 0 ? Amount(*above / *below) : std::nullopt;
}

// Per nanosecond, which makes bytes GB/s.
Amount rate(std::uint64_t count, double ms) { return ratio(static_cast<double>(count), ms * 1e6); }

Amount baseline_ms(const Record* baseline, const std::string& phase) {
  return baseline ? Amount(phase_ms(*baseline, phase)) : std::nullopt;
}

Amount limit_share(const Record& record, const std::string& phase) {
  return ratio(rate(record.work_bytes, phase_ms(record, phase)), record.limit / 100);
}

Amount metric_error(const Record& record, const Record*) {
  const Timing& timing = record.ms.at(metric_of(record));
  if (!timing.interval) return std::nullopt;
  return 100 * relative_error(timing.median, *timing.interval);
}

template <std::uint64_t KernelUsage::*Count>
Amount most_of_a_kernel(const Record& record, const Record*) {
  Amount most;
  for (const KernelUsage& kernel : record.kernels) most = std::max(most, Amount(kernel.*Count));
  return most;
}

struct Figure {
  std::string_view name;
  std::string_view heading;
  Amount (*compute)(const Record& record, const Record* baseline) = nullptr;  // null if stored
  int decimals = -1;                                                          // or four digits
};

constexpr auto all_figures = std::to_array<Figure>({
    {"setup", "setup ms"},
    {"prepare", "prepare ms"},
    {"run", "run ms"},
    {"kernel", "kernel ms"},
    {"finalize", "finalize ms"},
    {"total", "total ms"},
    {"transfer", "transfer ms",
     [](const Record& one, const Record*) -> Amount {
       return phase_ms(one, "prepare") + phase_ms(one, "finalize");
     }},
    {"inputTime", "input ms",
     [](const Record& one, const Record*) -> Amount { return one.input_ms; }},
    {"interval", "±%", metric_error, 1},
    {"throughput", "GB/s",
     [](const Record& one, const Record*) {
       return rate(one.work_bytes, phase_ms(one, "kernel"));
     }},
    {"totalThroughput", "total GB/s",
     [](const Record& one, const Record*) { return rate(one.work_bytes, phase_ms(one, "total")); }},
    {"itemRate", "G items/s",
     [](const Record& one, const Record*) {
       return rate(one.work_items, phase_ms(one, "kernel"));
     }},
    {"limit", "limit GB/s", [](const Record& one, const Record*) { return ratio(one.limit, 1); }},
    {"limitShare", "% of limit",
     [](const Record& one, const Record*) { return limit_share(one, "kernel"); }, 1},
    {"totalLimitShare", "total % of limit",
     [](const Record& one, const Record*) { return limit_share(one, "total"); }, 1},
    {"speedup", "speed-up",
     [](const Record& one, const Record* baseline) {
       return ratio(baseline_ms(baseline, "kernel"), phase_ms(one, "kernel"));
     }},
    {"totalSpeedup", "total speed-up",
     [](const Record& one, const Record* baseline) {
       return ratio(baseline_ms(baseline, "total"), phase_ms(one, "total"));
     }},
    {"baselineKernel", "baseline kernel ms",
     [](const Record&, const Record* baseline) { return baseline_ms(baseline, "kernel"); }},
    {"baselineTotal", "baseline total ms",
     [](const Record&, const Record* baseline) { return baseline_ms(baseline, "total"); }},
    {"registers", "registers", most_of_a_kernel<&KernelUsage::registers>, 0},
    {"spillBytes", "spill bytes", most_of_a_kernel<&KernelUsage::spill_bytes>, 0},
    {"joules", "joules",
     [](const Record& one, const Record*) {
       return one.energy ? Amount(one.energy->joules) : std::nullopt;
     }},
    {"watts", "watts",
     [](const Record& one, const Record*) {
       return one.energy ? Amount(one.energy->watts) : std::nullopt;
     },
     1},
    {"counter.launches", "launches", nullptr, 0},
    {"counter.trafficBytes", "traffic bytes", nullptr, 0},
    {"counter.trafficRatio", "traffic / least", nullptr, 2},
    {"counter.sectorRatio", "sectors / ideal", nullptr, 2},
    {"counter.conflictRatio", "shared turns / ideal", nullptr, 2},
    {"counter.localBytes", "local bytes", nullptr, 0},
    {"counter.occupancy", "occupancy %", nullptr, 1},
    {"counter.memoryBusy", "memory busy %", nullptr, 1},
    {"counter.l2Busy", "L2 busy %", nullptr, 1},
    {"counter.l1Busy", "L1 busy %", nullptr, 1},
    {"counter.smBusy", "SM busy %", nullptr, 1},
    {"counter.atomicBusy", "atomics busy %", nullptr, 1},
    // New figures go last, so that the others keep their columns in results.csv.
    {once_phase, "solve_prepare ms",
     [](const Record& one, const Record*) {
       return one.ms.contains(once_phase) ? Amount(phase_ms(one, once_phase)) : std::nullopt;
     }},
    {"gflops", "GFLOP/s",
     [](const Record& one, const Record*) {
       return rate(one.work_unit == "operations" ? one.work_items : 0, phase_ms(one, "kernel"));
     }},
    {"accuracy.error", "error / allowed",
     [](const Record& one, const Record*) {
       return one.accuracy ? Amount(one.accuracy->error) : std::nullopt; }},
    {launch_phase, "launch ms",
     [](const Record& one, const Record*) {
       return one.ms.contains(launch_phase) ? Amount(phase_ms(one, launch_phase)) : std::nullopt;
     }},
});

const Figure* find_figure(std::string_view name) {
  const auto* found = std::find_if(all_figures.begin(), all_figures.end(),
                                   [&](const Figure& one) { return same_name(one.name, name); });
  return found == all_figures.end() ? nullptr : found;
}

bool has_prefix(std::string_view name, std::string_view prefix) {
  return same_name(name.substr(0, prefix.size()), prefix);
}

std::string section_named_by(std::string_view name) {
  return std::string(name.substr(name.find('.') + 1));
}

Amount section_figure(const Record& record, std::string_view name) {
  const auto section = record.sections.find(section_named_by(name));
  if (section == record.sections.end()) return std::nullopt;
  if (has_prefix(name, section_time_prefix)) return section->second.median;
  return rate(section->second.items, section->second.median);
}

// A counter or a phase.
Amount stored_figure(const Record& record, std::string_view name) {
  if (!name.starts_with(counter_prefix)) return phase_ms(record, std::string(name));
  const auto counter = record.counters.find(std::string(name.substr(counter_prefix.size())));
  return counter == record.counters.end() ? std::nullopt : Amount(counter->second);
}

std::optional<Value> own_key(const Record& record, std::string_view name) {
  if (same_name(name, "algorithm")) return record.algorithm;
  if (same_name(name, "workload")) return record.workload;
  if (same_name(name, "placement")) return record.placement;
  if (same_name(name, "status")) return status_name(record.status);
  if (same_name(name, "limitName")) return record.limit_name;
  if (same_name(name, "bytes")) return static_cast<std::int64_t>(record.work_bytes);
  if (!same_name(name, "warnings")) return std::nullopt;
  std::string names;
  for (const auto& warning : record.warnings) names += (names.empty() ? "" : ", ") + warning.first;
  return names;
}

}  // namespace

std::optional<double> figure_of(const Record& record, std::string_view name,
                                const Record* baseline) {
  if (record.status != Status::ok && !same_name(name, "accuracy.error")) return std::nullopt;
  Amount amount;
  if (const Figure* figure = find_figure(name)) {
    amount =
        figure->compute ? figure->compute(record, baseline) : stored_figure(record, figure->name);
  } else if (is_section_figure(name)) {
    amount = section_figure(record, name);
  }
  return amount && std::isfinite(*amount) ? amount : std::nullopt;
}

bool is_figure(std::string_view name) { return find_figure(name) || is_section_figure(name); }

bool is_section_figure(std::string_view name) {
  return has_prefix(name, section_time_prefix) || has_prefix(name, section_rate_prefix);
}

std::string figure_heading(std::string_view name) {
  if (const Figure* figure = find_figure(name)) return std::string(figure->heading);
  if (!is_section_figure(name)) return std::string(name);
  return section_named_by(name) + (has_prefix(name, section_time_prefix) ? " ms" : " G items/s");
}

std::string format_figure_value(std::string_view name, double value) {
  const Figure* figure = find_figure(name);
  return figure && figure->decimals >= 0 ? fmt::format("{:.{}f}", value, figure->decimals)
                                         : format_figure(value);
}

std::vector<std::string> figure_names() {
  std::vector<std::string> names;
  names.reserve(all_figures.size());
  for (const Figure& figure : all_figures) names.emplace_back(figure.name);
  return names;
}

std::string_view bare_key(std::string_view name) {
  const std::size_t dot = name.find('.');
  if (dot == std::string_view::npos) return name;
  for (const char* part : {"record", "input", "params", "measure", "facts", "machine"}) {
    if (same_name(name.substr(0, dot), part)) return name.substr(dot + 1);
  }
  return name;
}

std::optional<Value> key_of(const Record& record, std::string_view name) {
  const std::string_view key = bare_key(name);
  const auto may_be_in = [&](std::string_view part) {
    return key.size() == name.size() || has_prefix(name, part);
  };
  if (auto own = may_be_in("record") ? own_key(record, key) : std::nullopt) return own;
  for (const auto& [part, settings] : {std::pair{"input", &record.input},
                                       {"params", &record.params},
                                       {"measure", &record.measure},
                                       {"facts", &record.facts},
                                       {"machine", &record.machine}}) {
    if (!may_be_in(part)) continue;
    if (const auto exact = settings->find(key); exact != settings->end()) return exact->second;
    for (const auto& [other, value] : *settings) {
      if (same_name(other, key)) return value;
    }
  }
  // Last, as tables of release 1.0 may mean parameters by these names.
  if (may_be_in("record") && same_name(key, "origin")) return record.origin;
  if (may_be_in("record") && same_name(key, "run")) return record.run;
  if (may_be_in("record") && (same_name(key, "accuracy") || same_name(key, "accuracy.precision")) &&
      record.accuracy && record.accuracy->precision)
    return precision_name(*record.accuracy->precision);
  if (may_be_in("record") && same_name(key, "cause") && !record.diagnosis.empty())
    return record.diagnosis.front().cause;
  return std::nullopt;
}

std::vector<std::string> record_key_names() {
  return {"algorithm", "origin",    "run",      "workload",          "placement",
          "status",    "limitName", "bytes",    "warnings",          "gpu",
          "cpu",       "cause",     "accuracy", "accuracy.precision"};
}

bool matches(const Record& record, const Selector& selector) {
  return std::all_of(selector.begin(), selector.end(), [&](const auto& condition) {
    const auto value = key_of(record, condition.first);
    return value &&
           std::any_of(condition.second.begin(), condition.second.end(),
                       [&](const std::string& text) { return is_written_as(*value, text); });
  });
}

}  // namespace histofw
