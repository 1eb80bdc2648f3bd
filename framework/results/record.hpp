// All that is known about one case. docs/records.md describes its stored form.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/chart_spec.hpp"
#include "results/statistics.hpp"
#include "results/table_spec.hpp"
#include "support/precision.hpp"
#include "support/settings.hpp"

namespace histofw {

inline constexpr int record_format = 1;
// The time of a solution's solve_prepare, in the records of those that have one.
inline constexpr const char* once_phase = "solvePrepare";

// The time for which a solution in Python kept the host busy, in its records on a GPU.
inline constexpr const char* launch_phase = "launch";

enum class Status { ok, wrong, error, crashed, timeout, skipped };

std::string status_name(Status status);
std::optional<Status> status_from_name(std::string_view name);
inline bool is_failure(Status status) { return status != Status::ok && status != Status::skipped; }

// In milliseconds.
struct Timing {
  double median = 0;
  std::vector<double> samples;
  std::optional<Interval> interval;  // 95% confidence interval of the median
  std::uint64_t items = 0;           // what a section says that it did in one sample

  // Rounds to whole nanoseconds, which keeps the file short and is finer than any clock here, and
  // never to zero.
  static Timing of(std::vector<double> samples);
};

// What the compiler says that a kernel takes.
struct KernelUsage {
  std::string name;
  std::uint64_t registers = 0;  // these three for each thread
  std::uint64_t spill_bytes = 0;
  std::uint64_t stack_bytes = 0;
  std::uint64_t shared_bytes = 0;  // static, for each block
};

// What the GPU's hardware counted, by the names of docs/explain.md.
using Counters = std::map<std::string, double>;

struct KernelCounters {
  std::string name;
  Counters values;
};

// Why a case takes the time that it does.
struct Finding {
  std::string cause;
  std::string message;
};

struct Energy {
  double joules = 0;  // of one run
  double watts = 0;
};

// Whose fault it is that a case failed.
enum class Culprit { solution, problem, machine };

struct Record {
  std::string workload;
  std::string algorithm;
  std::string origin;  // "built-in", or the absolute path of the library or source; may be empty
  std::string placement;
  Settings params;
  Settings input;
  Settings measure;
  // Of the keys in "input", "params" and "measure". Release 1.0 stated none.
  std::map<std::string, Settings> defaults;

  Status status = Status::error;
  std::string message;
  std::string answer;
  std::optional<Accuracy> accuracy;             // where histofw has compared floats
  std::map<std::string, std::string> warnings;  // short name, and what it means here

  // Both are empty unless the status is ok.
  std::map<std::string, Timing> ms;  // setup, prepare, run, kernel, finalize, total, solvePrepare
  std::map<std::string, Timing> sections;
  std::string kernel_clock;  // "events" or "wall"
  // A pass on an input that the solution had not seen, by the judge's clock, and the time that this
  // bears out: "kernel", "total" or "none". Releases before 1.2 had no judge.
  std::optional<double> judge_ms;
  std::string confirmed;
  std::optional<bool> gated;  // whether the GPU's stream was held until run's work was queued

  Settings facts;
  std::uint64_t work_bytes = 0;
  std::uint64_t constant_bytes = 0;  // among those; not stored
  std::uint64_t work_items = 0;
  std::string work_unit;
  double input_ms = 0;

  std::map<std::string, double> limits;  // GB/s; those measured for this case
  std::string limit_name;                // what bounds the kernel; empty if no bandwidth does
  double limit = 0;                      // GB/s

  std::vector<KernelUsage> kernels;  // of a source that histofw compiled

  std::optional<Energy> energy;
  Counters counters;                            // of a whole run
  std::vector<KernelCounters> kernel_counters;  // the longest first
  std::vector<Finding> diagnosis;               // the most costly first

  Settings machine;
  Settings build;
  Settings environment;  // the OpenMP settings in force, and the variables of the key env
  std::map<std::string, std::string> checksums;  // input, plugin, problem and each file's key
  std::string experiment;
  std::string command;
  std::vector<TableSpec> tables;
  std::vector<ChartSpec> charts;
  std::string finished;  // UTC, ISO 8601

  // These are not stored.
  std::string run;  // the folder that it was read from
  Culprit culprit = Culprit::solution;
  // If the case failed only after the judge changed its input: the keys that give those values,
  // which is empty if none do.
  std::optional<Settings> changed_input;
  std::string printed;  // by the solution and the problem
};

// False too for a record that is older than the key.
bool is_switched_on(const Settings& measure, std::string_view key);
bool minimises_energy(const Settings& measure);
bool wants_energy(const Settings& measure);

// Whether one of two known origins is "built-in" and the other is not.
bool is_built_in_and_other(std::string_view left, std::string_view right);

}  // namespace histofw
