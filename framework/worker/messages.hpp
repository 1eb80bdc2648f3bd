// What the front process asks of a worker, and what it gets back.
#pragma once

#include <histofw/plugin_info.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "problem/workload.hpp"
#include "results/record.hpp"
#include "worker/gpu/gpu.hpp"

namespace histofw {

// Starts the message of a case that failed before its algorithm got a turn.
inline constexpr const char* gpu_not_ready =
    "no fault of the algorithm: histofw cannot use the GPU, which other programs may have filled "
    "(see nvidia-smi): ";

enum class Mode {
  timed,    // warm up, sample, and measure the limits
  check,    // only the runs asked for, to see whether the answers are right
  profile,  // as check, but in the front process
};

// What a run's `kernel` time is read from, unless the other clock sees more.
enum class Clock { wall, events };

struct Done {};

struct Description {
  std::string workload;
  PluginInfo info;
  auto fields() { return std::tie(workload, info); }
};

struct DescribePlugin {
  using Reply = Description;
  std::filesystem::path library;
  auto fields() { return std::tie(library); }
};

struct DescribeWorkload {
  using Reply = WorkloadInfo;
  std::filesystem::path library;
  auto fields() { return std::tie(library); }
};

// Calls a function of Workload, and gives the input's values afterwards.
struct ExamineInput {
  using Reply = Settings;
  enum class Step { complete, complete_from_file, check };
  std::filesystem::path library;
  Step step = Step::check;
  InputSpec input;
  Settings given;
  auto fields() { return std::tie(library, step, input, given); }
};

struct ListTrials {
  using Reply = std::vector<Trial>;
  std::filesystem::path library;
  Tier tier = Tier::quick;
  std::uint64_t seed = 0;
  auto fields() { return std::tie(library, tier, seed); }
};

struct GpuSurvey {
  std::vector<GpuCard> cards;
  std::string driver_cuda;  // the newest CUDA version that the driver supports
  std::string absence;      // why there is no card, if there is none
  auto fields() { return std::tie(cards, driver_cuda, absence); }
};

struct SurveyGpus {
  using Reply = GpuSurvey;
};

struct MeasureLimit {
  using Reply = double;
  Limit limit;
  std::vector<int> devices;
  auto fields() { return std::tie(limit, devices); }
};

struct InputMade {
  double ms = 0;
  std::vector<std::string> notes;
  double ms_with_reference = 0;
  std::uint64_t work_bytes = 0;  // these two of the part that cases run on
  std::uint64_t work_items = 0;
  auto fields() { return std::tie(ms, notes, ms_with_reference, work_bytes, work_items); }
};

// Makes an input, its reference and the smaller parts that a case needs, unless they are there.
struct LoadInput {
  using Reply = InputMade;
  std::filesystem::path workload;  // its library
  Settings values;
  std::filesystem::path path;
  bool screening = false;
  bool warm_up = false;
  bool tests_check = false;

  auto fields() { return std::tie(workload, values, path, screening, warm_up, tests_check); }
  auto identity() const { return std::tie(workload, values, path); }
  bool operator==(const LoadInput&) const = default;
};

struct UnloadInput {
  using Reply = Done;
};

// Readies the loaded input for cases in this process. False if an earlier worker has spoiled it.
struct AdoptInput {
  using Reply = bool;
};

// Starts a worker that shares this one's input. Its descriptors come with the message.
struct ForkWorker {
  using Reply = Done;
};

struct CaseResult {
  Record record;          // only its measured fields
  bool is_sound = true;   // false if the process may be damaged
  std::string leftovers;  // as Leftovers::end_case gives them
  bool was_suspended = false;
  auto fields() { return std::tie(record, is_sound, leftovers, was_suspended); }
};

struct RunCase {
  using Reply = CaseResult;
  std::filesystem::path library;
  Settings params;
  Settings measure;
  std::vector<int> devices;
  Mode mode = Mode::timed;
  Clock clock = Clock::wall;
  std::filesystem::path answer_file;  // gets the first answer, unless it is empty
  auto fields() { return std::tie(library, params, measure, devices, mode, clock, answer_file); }
};

using Request = std::variant<DescribePlugin, DescribeWorkload, ExamineInput, ListTrials, SurveyGpus,
                             MeasureLimit, LoadInput, UnloadInput, AdoptInput, ForkWorker, RunCase>;

// All that a new process needs to run a case once, by itself.
struct Replay {
  LoadInput input;
  RunCase run;
  auto fields() { return std::tie(input, run); }
};

struct Response {
  enum class Kind { reply, bad_usage, no_memory, no_gpu, error };
  Kind kind = Kind::reply;
  std::string content;  // the packed Reply, or a message
  auto fields() { return std::tie(kind, content); }
};

// The part of a record that a worker fills in.
inline auto fields(Record& it) {
  return std::tie(it.status, it.message, it.answer, it.warnings, it.ms, it.sections,
                  it.kernel_clock, it.gated, it.facts, it.work_bytes, it.work_items, it.work_unit,
                  it.checksums["input"], it.energy);
}
inline auto fields(Timing& it) { return std::tie(it.median, it.samples, it.interval, it.items); }
inline auto fields(GpuCard& it) {
  return std::tie(it.name, it.architecture, it.memory_bytes, it.cache_bytes, it.rated_mhz);
}
inline auto fields(Parameter& it) {
  return std::tie(it.name, it.help, it.default_value, it.minimum, it.maximum, it.choices);
}
inline auto fields(Key& it) { return std::tie(it.parameter, it.source, it.is_duration, it.advice); }
inline auto fields(InputSpec& it) { return std::tie(it.values, it.path); }
inline auto fields(Trial& it) {
  return std::tie(it.input, it.file, it.random_parameters, it.extreme_parameters, it.kind,
                  it.is_sanitized);
}
inline auto fields(WorkloadInfo::SolveParameter& it) {
  return std::tie(it.type_code, it.declaration);
}
inline auto fields(WorkloadInfo& it) {
  return std::tie(it.name, it.keys, it.fact_names, it.device_limit, it.counts_float_operations,
                  it.solve_parameters);
}
inline auto fields(PluginInfo& it) {
  return std::tie(it.name, it.summary, it.placement, it.multi_gpu, it.parameters);
}

}  // namespace histofw
