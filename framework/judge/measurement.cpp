#include "judge/measurement.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdlib>
#include <thread>

#include "judge/load_screen.hpp"
#include "judge/run_times.hpp"
#include "judge/sampling.hpp"
#include "results/fastest.hpp"
#include "support/stopwatch.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

using Samples = std::vector<double>;

constexpr Step whole_pass{.prepares = true, .releases = true};

class Measurement {
 public:
  Measurement(const RunCase& request, const Bench& bench, CaseResult& result)
      : request_(request),
        bench_(bench),
        stage_(bench.stage),
        result_(result),
        record_(result.record),
        is_timed_(request.mode == Mode::timed),
        is_on_gpu_(!request.devices.empty()),
        is_cold_(is_timed_ && Parameters(request.measure).choice("cache") == "cold"),
        plan_(request.measure),
        runs_(request.clock, bench.handover.empty_wall_ms),
        confirmation_(bench.handover, usable_cores()) {}

  void run() {
    const std::optional<CaseEnded> warm_up_fault = bench_.warm_up ? warm_up() : std::nullopt;
    if (warm_up_fault && bench_.warm_up == &stage_) throw CaseEnded(*warm_up_fault);
    with_session(stage_, [&](Passes& passes, const StepDone& initialized) {
      times_["setup"] = {initialized.times.setup_ms};
      add_sections(initialized);
      if (bench_.worker.is_python() && !bench_.warm_up) passes.make_first_calls();
      if (warm_up_fault) {
        passes.run(whole_pass);
        throw CaseEnded{Status::wrong, "on the small warm-up input, " + warm_up_fault->message};
      }
      sample(passes);
      if (is_timed_ && is_on_gpu_ && wants_energy(request_.measure)) add_energy();
      if (is_timed_) confirm(passes);
      if (request_.mode != Mode::profile && passes.choose_for_lost_terms(bench_.secrets()))
        passes.run(whole_pass);
    });
    store_times();
    if (is_timed_) add_warnings();
  }

 private:
  template <class Body>
  void with_session(Stage& stage, const Body& body) {
    WorkerLink& worker = bench_.worker;
    Passes passes(stage, worker, is_timed_);
    std::optional<CaseEnded> ended;
    try {
      const bool has_constants = stage.put_constants();
      const StepDone initialized =
          worker.call(Initialize{&stage == &stage_ ? 0U : 1U, request_.params});
      if (has_constants) prepare_once();
      body(passes, initialized);
    } catch (const CaseEnded& early) {
      if (early.taints_worker) throw;
      ended = early;
    }
    worker.ask(EndSession());
    stage.expect_same_input();
    if (ended) throw CaseEnded(*ended);
  }

  // Only the first call counts, since a later one could remember its work.
  void prepare_once() {
    constexpr double handing_over_ms = 1;
    const Stopwatch watch;
    const double claimed_ms = bench_.worker.call(Step{.prepares_once = true}).times.once_ms;
    const double least_ms = watch.ms() / 1.07 - handing_over_ms;
    if (claimed_ms > 0) times_.try_emplace(once_phase, 1, std::max(claimed_ms, least_ms));
  }

  // A wrong answer is returned, not thrown: the user's own input may show it better.
  std::optional<CaseEnded> warm_up() {
    Stage& small = *bench_.warm_up;
    try {
      with_session(small, [&](Passes& passes, const StepDone&) {
        // A file's values must be new to the solution when the judge's clock runs.
        if (!small.can_time_new_values()) passes.choose_new(bench_.secrets());
        if (bench_.worker.is_python()) passes.make_first_calls();
        small.has_phases() ? warm_up_plugin(passes) : warm_up_solve(passes);
      });
    } catch (const CaseEnded& ended) {
      if (ended.taints_worker) throw;
      if (ended.status == Status::wrong) return ended;
    }
    const auto items = [](const Stage& stage) { return stage.instance().work().items + 1.0; };
    expected_run_ms_ *= items(stage_) / items(small);
    return std::nullopt;
  }

  // Two runs in a pass show what piles up, even in a case that gets only one timed run.
  void warm_up_plugin(Passes& passes) {
    for (int pass = 0; pass < 2; ++pass) {
      try {
        passes.run({.prepares = true});
        expected_run_ms_ = passes.run({}).times.run.wall_ms;
      } catch (const CaseEnded& ended) {
        if (!ended.taints_worker) passes.release();
        throw;
      }
      if (bench_.warm_up == &stage_) keep_answer();
      passes.release();
    }
  }

  // There is no smaller input, so a slow solution gets one run.
  void warm_up_solve(Passes& passes) {
    constexpr double enough_ms = 100;
    for (int pass = 0; pass < 4 && expected_run_ms_ < enough_ms; ++pass) {
      expected_run_ms_ = passes.run(whole_pass).times.run.wall_ms;
      if (stage_.can_time_new_values()) keep_answer();
    }
  }

  void sample(Passes& passes) {
    if (is_timed_ && request_.clock == Clock::wall && !std::getenv("HISTOFW_IGNORE_LOAD"))
      screen_.emplace(meter_.emplace(request_.worker_keeper).machine(), plan_.patience_seconds());
    since_first_sample_ = {};
    int passes_done = 0;
    const auto wants_pass = [&] {
      return passes_done == 0 ||
             (!is_at_end_of_patience() &&
              plan_.wants_another_pass({metric_samples(), passes_done, sampling_seconds()}));
    };
    // A slow solution has no time for a pass that is no sample. Its one pass then has new values,
    // unless the user is owed the answer to the given ones.
    const bool owes_answer =
        !has_answer_ && (!request_.answer_file.empty() || !stage_.answer().empty());
    const bool is_slow = is_timed_ && plan_.leaves_no_time_after(expected_run_ms_ / 1e3);
    if (is_timed_ && (!stage_.can_time_new_values() || (is_slow && !owes_answer))) {
      const StepDone claimed = metered([&] { return clock_pass(passes); });
      if (is_slow) keeps_sample(claimed, false);
      if (is_slow) add_pass(claimed, add_run(claimed));
      passes_done += is_slow;
    }
    // `check` alternates between the given values and new ones.
    while (wants_pass() || (request_.mode == Mode::check && passes_done < 2)) {
      if (request_.mode == Mode::check && passes_done % 2 == 1) {
        const StepDone claimed = clock_pass(passes);
        add_pass(claimed, add_run(claimed));
      } else if (!make_pass(passes, passes_done)) {
        continue;
      }
      ++passes_done;
    }
  }

  bool keeps_sample(const StepDone& done, bool can_repeat = true) {
    const PhaseTimes& times = done.times;
    return !screen_ || screen_->keeps(times.prepare_ms + times.run.wall_ms + times.finalize_ms,
                                      meter_->last_run(), meter_->machine(), can_repeat);
  }
  double sampling_seconds() const {
    return since_first_sample_.seconds() - (screen_ ? screen_->lost_seconds() : 0);
  }
  bool is_at_end_of_patience() const {
    return screen_ && screen_->has_all_it_can_get() && !plan_.has_fixed_count();
  }

  // False if other work has spoiled its first run, so that it gives no sample.
  bool make_pass(Passes& passes, int passes_done) {
    passes.choose_given();
    std::optional<PhaseTimes> first;
    for (std::size_t runs = 0;;) {
      const Stopwatch this_run;
      const StepDone done = run_sample(passes, !first);
      const double seconds = this_run.seconds();
      keep_answer();
      if (keeps_sample(done)) {
        add_run(done);
        if (++runs == 1) first = done.times;
      }
      if (!stage_.has_phases()) {
        if (first) add_pass(done, *first);
        return first.has_value();
      }
      if (!first || is_at_end_of_patience() ||
          !plan_.wants_another_run({runs_.wall(), passes_done, sampling_seconds()}, runs, seconds))
        break;
    }
    const StepDone released = passes.release();
    if (!first) return false;
    add_sections(released);
    add_pass(released, *first);
    return true;
  }

  StepDone run_sample(Passes& passes, bool prepares) {
    if (!request_.samples_as_judged || stage_.has_phases()) {
      return passes.run(
          {.prepares = prepares,
           .releases = !stage_.has_phases(),
           .reads_mhz = is_timed_ && is_on_gpu_ && std::has_single_bit(runs_.wall().size() + 1)},
          meter_ ? &*meter_ : nullptr);
    }
    if (rehearses()) passes.rehearse();
    return metered([&] { return passes.clock(is_cold_).claimed; });
  }

  StepDone metered(const std::function<StepDone()>& pass) {
    if (meter_) meter_->begin_run();
    StepDone done = pass();
    if (meter_) meter_->end_run();
    return done;
  }

  bool rehearses() const {
    const double short_run_ms = bench_.worker.is_python() && is_on_gpu_ ? 20 : 5;
    return is_timed_ && !stage_.has_phases() && expected_run_ms_ < short_run_ms;
  }

  const PhaseTimes& add_run(const StepDone& done) {
    runs_.add(done.times.run, done.times.finalize_ms);
    copied_answers_ += bench_.worker.returned().were_copied();
    if (done.times.mhz > 0) lowest_mhz_ = std::min(lowest_mhz_, done.times.mhz);
    add_sections(done);
    return done.times;
  }

  void add_pass(const StepDone& last, const PhaseTimes& first) {
    const double finalize_ms = first.finalize_ms + last.times.release_ms;
    times_["prepare"].push_back(first.prepare_ms);
    times_["finalize"].push_back(finalize_ms);
    times_["total"].push_back(first.prepare_ms + first.run.wall_ms + finalize_ms);
  }

  void add_sections(const StepDone& done) {
    for (const auto& [name, total] : done.sections) sections_[name].push_back(total);
  }

  // On values that the solution has not seen.
  StepDone clock_pass(Passes& passes) {
    const bool is_on_file = is_timed_ && !stage_.can_time_new_values();
    is_on_file ? passes.choose_given() : passes.choose_new(bench_.secrets(), rehearses());
    const ClockedPass& pass = clocked_.emplace_back(passes.clock(is_cold_));
    had_new_values_ = (is_on_file || stage_.is_new()) && stage_.rules_out_remembering();
    if (is_on_file) keep_answer();
    result_.needs_new_worker = is_on_file;
    return pass.claimed;
  }

  Claim claim() {
    const Handout& handout = bench_.handout;
    const auto* arrays = std::get_if<ArrayLayout>(&handout.layout);
    const bool clocks_only_run = arrays && arrays->is_on_device == is_on_gpu_;
    return claim_of(runs_, {.is_on_gpu = is_on_gpu_,
                            .is_python = bench_.worker.is_python(),
                            .is_cold = is_cold_,
                            .total_ms = clocks_only_run ? std::nullopt
                                                        : std::optional(median_of(times_["total"])),
                            .finalize_ms = median_of(times_["finalize"]),
                            .handover_ms = bench_.handover.ms,
                            .cached_bytes = std::min(handout.bytes(), last_level_cache_bytes()),
                            .output_bytes = handout.output_bytes});
  }

  void confirm(Passes& passes) {
    constexpr int usual_passes = 6;
    constexpr int most_passes = 30;
    const Claim claimed = claim();
    for (const Stopwatch since_start;;) {
      for (const ClockedPass& pass : std::exchange(clocked_, {}))
        confirmation_.add(pass, runs_.kernel_of(pass.claimed.times.run));
      const int done = confirmation_.passes();
      const double patience_seconds = done < usual_passes ? 10 : 0.3;
      const bool gives_up = done == most_passes || since_start.seconds() > patience_seconds ||
                            !stage_.can_time_new_values();
      if (done > 0 && (!confirmation_.doubt(claimed) || gives_up)) break;
      // Short passes can all fall into one busy moment. A process that has slept also gets its core
      // sooner.
      if (done >= usual_passes) std::this_thread::sleep_for(std::chrono::milliseconds(5));
      clock_pass(passes);
    }
    record_.judge_ms = Timing::of({confirmation_.judge_ms()}).median;
    const std::optional<std::string> doubt = confirmation_.doubt(claimed);
    record_.confirmed = doubt || !had_new_values_ ? "none" : claimed.total_ms ? "total" : "kernel";
    if (!doubt) return;
    record_.warnings["unconfirmed time"] = *doubt;
    // Or a slower rival would win, while this case is flagged for what others did.
    if (const auto busy = screen_ ? screen_->recent_complaint(meter_->machine()) : std::nullopt)
      record_.warnings[busy_warning] = *busy;
    if (confirmation_.may_be_bad_luck(claimed))
      result_.unlucky_passes = std::min(confirmation_.passes(), usual_passes);
  }

  void add_energy() {
    const EnergyReading reading = bench_.worker.ask(MeasureEnergy());
    if (reading.ended) throw believable(*reading.ended);
    if (reading.energy && std::isfinite(reading.energy->joules + reading.energy->watts)) {
      record_.energy = reading.energy;
    } else {
      record_.warnings["no energy"] = printable(reading.lack);
    }
  }

  // After a right run on the given input.
  void keep_answer() {
    if (std::exchange(has_answer_, true)) return;
    record_.answer = stage_.answer();
    if (request_.answer_file.empty()) return;
    stage_.save(
        File(open(request_.answer_file.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC), "the answer"));
  }

  const Samples& metric_samples() {
    return plan_.settles_total() ? times_["total"] : runs_.kernel();
  }

  void store_times() {
    times_["run"] = runs_.wall();
    times_["kernel"] = runs_.kernel();
    record_.kernel_clock = runs_.events_cover_run() ? "events" : "wall";
    if (is_on_gpu_ && bench_.worker.is_python()) times_[launch_phase] = runs_.calls();
    if (is_on_gpu_) record_.gated = runs_.were_gated();
    for (const auto& [phase, samples] : times_) record_.ms[phase] = Timing::of(samples);
    for (const auto& [name, totals] : sections_) {
      Samples samples;
      for (const SectionTotal& total : totals) samples.push_back(total.ms);
      record_.sections[name] = Timing::of(samples);
      record_.sections[name].items = totals.front().items;
    }
  }

  void add_warnings() {
    auto& warnings = record_.warnings;
    const Samples& samples = metric_samples();
    if (const auto busy = screen_ ? screen_->complaint() : std::nullopt)
      warnings[busy_warning] = *busy;
    if (times_["total"].size() == 1) {
      warnings["single pass"] =
          "prepare and finalize were timed only once, so nothing shows how total varies";
    } else if (!median_interval(samples)) {
      warnings["few samples"] =
          "under six samples give no interval; raise --timeBudget or --samples";
    } else if (!is_settled(samples)) {
      warnings["noisy"] = "the time is uncertain by more than 1%";
    }
    const auto moved = stage_.has_phases()
                           ? runs_.work_outside_run(record_.work_items, bench_.handout.output_bytes)
                           : std::nullopt;
    if (moved) {
      warnings["work outside run"] = *moved;
    } else if (request_.clock == Clock::events && !runs_.events_cover_run()) {
      warnings["wall clock"] =
          "run does work that the context's streams do not show, so the kernel time is run's wall "
          "time";
    }
    if (2 * copied_answers_ > runs_.wall().size()) {
      warnings["copied answer"] =
          "the judge could not read the returned array where it lay, so the time includes a copy "
          "of it";
    }
    if (!is_on_gpu_) return;
    const double rated_mhz = gpu_runtime().cards().at(request_.devices.front()).rated_mhz;
    if (lowest_mhz_ < 0.85 * rated_mhz) {
      warnings["throttled"] =
          fmt::format("the GPU ran at {:.0f} MHz of its {:.0f}", lowest_mhz_, rated_mhz);
    }
  }

  const RunCase& request_;
  const Bench& bench_;
  Stage& stage_;
  CaseResult& result_;
  Record& record_;
  bool is_timed_;
  bool is_on_gpu_;
  bool is_cold_;
  SamplingPlan plan_;
  RunTimes runs_;
  Confirmation confirmation_;
  std::optional<LoadMeter> meter_;  // these two only where the CPU's clock times the runs
  std::optional<LoadScreen> screen_;
  Stopwatch since_first_sample_;
  std::vector<ClockedPass> clocked_;  // not yet in confirmation_
  std::map<std::string, Samples> times_;
  std::map<std::string, std::vector<SectionTotal>> sections_;
  double expected_run_ms_ = 0;
  double lowest_mhz_ = 1e9;
  std::size_t copied_answers_ = 0;
  bool has_answer_ = false;
  bool had_new_values_ = false;
};

}  // namespace

void measure_case(const RunCase& request, const Bench& bench, CaseResult& result) {
  bench.stage.allow(precision_of(request.measure));
  try {
    Measurement(request, bench, result).run();
  } catch (const CaseEnded& ended) {
    // An earlier answer that was right says nothing of one that did damage.
    const auto accuracy = bench.stage.accuracy();
    if (ended.status == Status::wrong && accuracy && accuracy->error > 1)
      result.record.accuracy = accuracy;
    throw;
  }
  result.record.accuracy = bench.stage.accuracy();
}

}  // namespace histofw
