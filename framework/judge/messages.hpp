// What the front process asks of a judge, and what it gets back.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "problem/workload.hpp"
#include "results/record.hpp"
#include "worker/environment.hpp"
#include "worker/messages.hpp"

namespace histofw {

enum class Mode {
  timed,    // warm up, sample, confirm the time, and measure the limits
  check,    // only the runs asked for, to see whether the answers are right
  profile,  // only the runs asked for, and the front process is the worker
};

// What a run's `kernel` time is read from, unless the other clock sees more.
enum class Clock { wall, events };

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
  Settings held;

  auto fields() { return std::tie(library, tier, seed, held); }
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
  int threads = 0;  // for the host's limit; 0 is one on each usable core

  auto fields() { return std::tie(limit, devices, threads); }
};

struct InputMade {
  double ms = 0;
  std::vector<std::string> notes;
  double ms_with_reference = 0;
  std::uint64_t work_bytes = 0;  // these two of the part that cases run on
  std::uint64_t work_items = 0;

  auto fields() { return std::tie(ms, notes, ms_with_reference, work_bytes, work_items); }
};

// Makes an input and its answer, unless the judge has them already.
struct LoadInput {
  using Reply = InputMade;
  std::filesystem::path workload;  // its library
  Settings values;
  std::filesystem::path path;
  std::map<std::string, std::filesystem::path> data;
  bool screening = false;
  bool tests_check = false;
  std::filesystem::path gpu_reference = {};  // its library, if it is to give the answers
  int device = 0;                            // on which that runs
  bool is_for_gpu = false;                   // whether a problem in Python may run there too

  auto fields() {
    return std::tie(workload, values, path, data, screening, tests_check, gpu_reference, device,
                    is_for_gpu);
  }
  auto identity() const { return std::tie(workload, values, path, data, device, is_for_gpu); }
};

struct CaseResult {
  bool had_turn = false;         // false if something failed before the solution was called
  bool has_lost_worker = false;  // it ended, or wrote something that is no reply
  Record record;                 // only its measured fields
  InputMade input;
  bool needs_new_worker = false;
  std::string leftovers;  // as Leftovers::end_case gives them
  // How many passes failed to confirm the time, if bad luck could explain that.
  int unlucky_passes = 0;
  std::string python;  // its versions, for a solution in Python

  auto fields() {
    return std::tie(had_turn, has_lost_worker, record, input, needs_new_worker, leftovers,
                    unlucky_passes, python);
  }
};

// The worker's socket comes with it.
struct RunCase {
  using Reply = CaseResult;
  LoadInput input;
  std::filesystem::path library;
  Settings params;
  Settings measure;
  std::vector<int> devices;
  Mode mode = Mode::timed;
  Clock clock = Clock::wall;
  std::filesystem::path answer_file = {};  // gets the answer to the given input, unless it is empty
  bool shares_gpu = false;                 // whether the judge may use the card beside the worker
  bool is_new_worker = true;
  pid_t worker_keeper = 0;   // 0 where the front process is the worker
  Variables variables = {};  // that the worker starts with
  // A solve's samples are then passes under the judge's clock, on the given values and with no
  // gate.
  bool samples_as_judged = false;
  Calling calling = {};

  auto fields() {
    return std::tie(input, library, params, measure, devices, mode, clock, answer_file, shares_gpu,
                    is_new_worker, worker_keeper, variables, samples_as_judged, calling);
  }
};

using JudgeRequest = std::variant<DescribeWorkload, ExamineInput, ListTrials, SurveyGpus,
                                  MeasureLimit, LoadInput, RunCase>;

// The part of a record that a judge fills in.
inline auto fields(Record& it) {
  return std::tie(it.status, it.culprit, it.message, it.answer, it.warnings, it.ms, it.sections,
                  it.kernel_clock, it.judge_ms, it.confirmed, it.gated, it.facts, it.work_bytes,
                  it.work_items, it.work_unit, it.checksums["input"], it.energy, it.accuracy,
                  it.constant_bytes, it.changed_input);
}
inline auto fields(Timing& it) { return std::tie(it.median, it.samples, it.interval, it.items); }
inline auto fields(GpuCard& it) {
  return std::tie(it.name, it.architecture, it.memory_bytes, it.cache_bytes, it.rated_mhz,
                  it.is_exclusive);
}
inline auto fields(Key& it) {
  return std::tie(it.parameter, it.source, it.is_duration, it.advice, it.use);
}
inline auto fields(InputSpec& it) { return std::tie(it.values, it.path, it.data); }
inline auto fields(Trial& it) {
  return std::tie(it.input, it.file, it.random_parameters, it.extreme_parameters, it.kind,
                  it.is_sanitized);
}
inline auto fields(WorkloadInfo::SolveParameter& it) {
  return std::tie(it.type_code, it.declaration, it.is_constant);
}
inline auto fields(WorkloadInfo& it) {
  return std::tie(it.name, it.keys, it.fact_names, it.device_limit, it.counts_float_operations,
                  it.solve_parameters, it.precision, it.array_of_file, it.gpu_reference,
                  it.gpu_reference_flags, it.is_python, it.suite);
}

}  // namespace histofw
