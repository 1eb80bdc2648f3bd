#include "judge/judge.hpp"

#include <fmt/format.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>

#include "judge/gpu_reference.hpp"
#include "judge/host_read.hpp"
#include "judge/measurement.hpp"
#include "judge/problem_library.hpp"
#include "judge/python_problem.hpp"
#include "support/checksum.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"
#include "support/phase_page.hpp"
#include "support/stopwatch.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// Where no time is taken, the new inputs follow from the given one, so that a failure repeats.
Secrets secrets_for(const LoadInput& input, bool is_timed) {
  if (is_timed) {
    return [] {
      std::uint64_t secret = 0;
      if (getentropy(&secret, sizeof secret) != 0) throw std::runtime_error("no random numbers");
      return secret;
    };
  }
  Settings values = input.values;
  values.erase("file");
  return Random(std::stoull(checksum_of_text(format_settings(values)), nullptr, 16));
}

struct FreeDeviceBytes {
  std::uint64_t before_loading = 0;
  std::uint64_t after_loading = 0;
};

// Only a failed allocation shows that a solution must hold all of its input.
void excuse_full_card(Record& record, std::uint64_t needed, FreeDeviceBytes free, int device) {
  if (record.status != Status::error ||
      record.message.find("cudaErrorMemoryAllocation") == std::string::npos) {
    return;
  }
  const std::uint64_t whole = gpu_runtime().cards().at(device).memory_bytes;
  if (free.before_loading < whole / 2 && needed < whole) record.culprit = Culprit::machine;
  if (needed <= free.after_loading) return;
  record.status = Status::skipped;
  record.message = fmt::format("the input and output take {}, and the GPU has {} free",
                               format_bytes(needed), format_bytes(free.after_loading));
}

class Judge {
 public:
  std::string answer(std::string request, std::vector<File> descriptors) {
    descriptors_ = std::move(descriptors);
    return std::visit([&](const auto& one) { return Wire::pack(serve(one)); },
                      Wire::unpack<JudgeRequest>(std::move(request)));
  }

 private:
  // What the current worker has been given.
  struct Shared {
    std::vector<Stage*> stages;
    std::vector<int> devices;
    std::vector<Handout> handouts = {};
  };

  static WorkloadInfo serve(const DescribeWorkload& request) {
    announce_phase(Phase::problem_setup);
    return load_workload(request.library);
  }

  static Settings serve(const ExamineInput& request) {
    using Step = ExamineInput::Step;
    announce_phase(Phase::problem_setup);
    const Workload& workload = load_workload(request.library);
    InputSpec input = request.input;
    if (request.step == Step::complete) workload.complete(input.values, request.given);
    if (request.step == Step::complete_from_file) workload.complete_from_file(input, request.given);
    if (request.step == Step::check) workload.check_input(input);
    return input.values;
  }

  static std::vector<Trial> serve(const ListTrials& request) {
    announce_phase(Phase::problem_setup);
    return load_workload(request.library).trials_with(request.held, request.tier, request.seed);
  }

  static GpuSurvey serve(const SurveyGpus&) {
    announce_phase(Phase::starting_cuda);
    return {gpu_runtime().cards(), gpu_runtime().driver_cuda_version(), ""};
  }

  static double serve(const MeasureLimit& request) {
    announce_phase(Phase::measuring_limit);
    if (request.limit == Limit::host_read || request.limit == Limit::host_and_link)
      return measure_host_read(request.devices, request.threads);
    double sum = 0;
    for (const int device : request.devices)
      sum += gpu_runtime().measure_limit(request.limit, device);
    return sum;
  }

  InputMade serve(const LoadInput& request) {
    if (!keeps(request, true)) load(request, secrets_for(request, true));
    return describe(part_for(request));
  }

  // Whether the input is the one that is there, and no solution has spoiled it.
  bool keeps(const LoadInput& input, bool verifies) {
    announce_phase(Phase::making_input);
    return stage_ && loaded_.identity() == input.identity() && stage_->reset(verifies);
  }

  void load(const LoadInput& input, const Secrets& secrets) {
    // The pool starts now, since a thread that starts while this one is pinned would stay pinned.
    run_in_parallel(usable_cores(), [](int) {});
    stage_.reset();
    shared_.reset();
    announce_phase(Phase::making_input);
    auto& gpu_reference = gpu_references_[{input.gpu_reference, input.device}];
    if (!gpu_reference && !input.gpu_reference.empty())
      gpu_reference = load_gpu_reference(input.gpu_reference, input.device);
    const Stopwatch watch;
    std::unique_ptr<Instance> instance =
        load_workload(input.workload)
            .load({input.values, input.path, input.data, gpu_reference,
                   input.is_for_gpu ? std::optional(input.device) : std::nullopt});
    input_ms_ = watch.ms();
    if (dynamic_cast<PluginInstance*>(instance.get())) {
      stage_ = make_plugin_stage(
          std::unique_ptr<PluginInstance>(static_cast<PluginInstance*>(instance.release())));
    } else if (dynamic_cast<PythonInput*>(instance.get())) {
      stage_ = make_python_stage(
          std::unique_ptr<PythonInput>(static_cast<PythonInput*>(instance.release())),
          input.tests_check);
    } else {
      stage_ = make_array_stage(
          std::unique_ptr<ArrayInput>(static_cast<ArrayInput*>(instance.release())), secrets(),
          input.tests_check);
    }
    ms_with_reference_ = watch.ms();
    loaded_ = input;
  }

  Stage& part_for(const LoadInput& input) {
    return input.screening ? stage_->part(Instance::Part::screening) : *stage_;
  }

  InputMade describe(const Stage& part) const {
    const Work work = part.instance().work();
    return {input_ms_, stage_->instance().notes, ms_with_reference_, work.bytes, work.items};
  }

  CaseResult serve(const RunCase& request) {
    const bool is_timed = request.mode == Mode::timed;
    const Secrets secrets = secrets_for(request.input, is_timed);
    WorkerLink worker(std::move(descriptors_.at(0)), request.worker_keeper);
    if (request.is_new_worker) shared_.reset();

    CaseResult result;
    Record& record = result.record;
    FreeDeviceBytes free;
    try {
      if (!keeps(request.input, request.is_new_worker)) {
        if (shared_) worker.ask(ShareInputs());  // or both inputs would be in memory at once
        load(request.input, secrets);
      }
      Stage& stage = part_for(request.input);
      Stage* warm_up = is_timed ? &stage.part(Instance::Part::warm_up) : nullptr;
      result.input = describe(stage);
      const Work work = stage.instance().work();
      std::tie(record.work_bytes, record.work_items, record.work_unit) =
          std::tie(work.bytes, work.items, work.unit);
      record.constant_bytes = work.constant_bytes;
      record.facts = stage.instance().facts();
      record.checksums["input"] = stage.checksum();

      free.before_loading = begin_case(request, worker, stage, warm_up);
      if (is_python_library(request.library)) result.python = worker.greet_python();
      result.had_turn = true;
      if (const auto misfit = worker.is_python() ? std::nullopt : stage.misfit_of(request.calling))
        throw CaseEnded{Status::error, *misfit};
      free.after_loading = worker.ask(LoadSolution{request.library, request.calling});
      measure_case(request,
                   {worker, stage, shared_->handouts.front(), warm_up,
                    is_timed ? handovers_.at(setting_of(request)) : Handover(), secrets},
                   result);
      record.status = Status::ok;
      record.warnings.insert(stage.warnings.begin(), stage.warnings.end());
    } catch (const CaseEnded& ended) {
      std::tie(record.status, record.message) = std::tie(ended.status, ended.message);
      record.changed_input = ended.changed_input;
      record.warnings.clear();
      record.energy.reset();
      result.needs_new_worker |= ended.taints_worker || is_failure(ended.status);
      if (result.had_turn && !request.devices.empty()) {
        excuse_full_card(record, shared_->handouts.front().bytes(), free, request.devices.front());
      }
    } catch (const PythonFault& fault) {
      // It may not take every size that `check` tries.
      if (fault.status != Status::skipped && request.mode != Mode::check)
        throw UsageError(
            fmt::format("the problem is at fault, and not the solution: {}", fault.what()));
      std::tie(record.status, record.culprit) = std::pair(Status::skipped, Culprit::problem);
      record.message = fault.what();
      record.warnings.clear();
      result.had_turn = true;
      result.needs_new_worker = worker.is_python() || !is_python_library(request.library);
      stage_.reset();
      shared_.reset();
    } catch (const WorkerGone&) {
      result.has_lost_worker = result.needs_new_worker = true;
    }
    // The machine may have become busier, or quieter, since that was measured.
    if (result.unlucky_passes > 0 || request.samples_as_judged)
      handovers_.erase(setting_of(request));
    result.needs_new_worker |= is_timed && worker.is_python();
    if (!result.needs_new_worker) end_case(request, worker, result);
    return result;
  }

  // Cases that are alike in this share one handover. The last is the magnitude of the input's size.
  using Setting = std::tuple<std::vector<int>, bool, std::filesystem::path, int>;
  Setting setting_of(const RunCase& request) const {
    const std::uint64_t bytes = shared_->handouts.front().bytes();
    return {request.devices, request.shares_gpu, request.input.workload,
            std::bit_width(std::clamp<std::uint64_t>(bytes, 1 << 17, 1 << 29)) / 2};
  }

  // All that comes before the solution's turn. Gives the free bytes of the devices.
  std::uint64_t begin_case(const RunCase& request, WorkerLink& worker, Stage& stage,
                           Stage* warm_up) {
    const bool is_timed = request.mode == Mode::timed;
    announce_phase(Phase::starting_cuda);
    const std::optional<int> device = request.shares_gpu && !request.devices.empty()
                                          ? std::optional(request.devices.front())
                                          : std::nullopt;
    Shared wanted{{&stage}, request.devices};
    if (warm_up && warm_up != &stage) wanted.stages.push_back(warm_up);
    const bool is_shared =
        shared_ && shared_->stages == wanted.stages && shared_->devices == wanted.devices;
    try {
      if (device && is_timed && !holds_[*device])
        holds_[*device] = gpu_runtime().make_hold(*device);
      for (Stage* one : is_shared ? std::vector<Stage*>() : wanted.stages)
        wanted.handouts.push_back(one->hand_out(device));
    } catch (const std::runtime_error& fault) {
      throw CaseEnded{Status::error, fault.what()};
    }
    worker.hold_gpu_with(device && is_timed ? holds_[*device].get() : nullptr);
    if (!is_shared) share(std::move(wanted), worker);

    const bool counts_launching = request.samples_as_judged && device && !stage.has_phases();
    const std::uint64_t free_bytes = worker.ask(BeginCase{
        request.devices, is_timed && Parameters(request.measure).choice("cache") == "cold",
        is_timed && request.clock == Clock::events && !counts_launching});
    if (is_timed && !handovers_.contains(setting_of(request))) {
      if (!request.is_new_worker) throw CaseEnded{Status::error, "the handover needs a new worker"};
      handovers_[setting_of(request)] = measure_handover(worker, stage);
    }
    return free_bytes;
  }

  void share(Shared wanted, WorkerLink& worker) {
    std::vector<int> descriptors;
    for (const Handout& handout : wanted.handouts) {
      const auto* plugin = std::get_if<PluginLayout>(&handout.layout);
      if (plugin && plugin->is_pinned) gpu_runtime();  // which throws if there is no GPU
      for (const MemoryHandle& region : handout.regions) {
        if (region.descriptor >= 0) descriptors.push_back(region.descriptor);
      }
    }
    worker.ask(ShareInputs{wanted.handouts, wanted.devices}, descriptors);
    shared_ = std::move(wanted);
  }

  // The case has its verdict, whatever the worker does now.
  static void end_case(const RunCase& request, WorkerLink& worker, CaseResult& result) {
    result.needs_new_worker = true;
    try {
      result.leftovers =
          printable(worker.ask(EndCase{request.mode != Mode::timed && !request.devices.empty()})
                        .substr(0, 200));
      result.needs_new_worker = !result.leftovers.empty();
    } catch (const CaseEnded&) {
    } catch (const WorkerGone&) {
    }
  }

  std::vector<File> descriptors_;
  std::map<int, std::unique_ptr<GpuHold>> holds_;
  std::map<std::pair<std::filesystem::path, int>, std::shared_ptr<FastReference>> gpu_references_;
  LoadInput loaded_;
  double input_ms_ = 0;
  double ms_with_reference_ = 0;
  std::unique_ptr<Stage> stage_;
  std::optional<Shared> shared_;
  std::map<Setting, Handover> handovers_;
};

}  // namespace

int judge_main() {
  continue_below_keeper();
  return judge_below_keeper();
}

int judge_below_keeper() {
  settle_in_subprocess();
  // Other processes of this user then cannot read the answers through /proc or ptrace.
  prctl(PR_SET_DUMPABLE, 0);
  Judge judge;
  answer_requests(inherited_socket, [&](std::string request, std::vector<File>& descriptors) {
    return judge.answer(std::move(request), std::exchange(descriptors, {}));
  });
  return exit_ok;
}

}  // namespace histofw
