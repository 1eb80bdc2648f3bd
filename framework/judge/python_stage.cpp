// The stage of a problem in Python. It judges a copy of each answer, after the worker is free
// again: Python's libraries wait for the whole card, which they cannot have while the judge holds
// it.
#include <fmt/format.h>

#include "judge/python_problem.hpp"
#include "judge/shared_arrays.hpp"
#include "judge/signature.hpp"
#include "judge/stage.hpp"
#include "problem/array_check.hpp"
#include "problem/array_input.hpp"
#include "support/stopwatch.hpp"
#include "support/system.hpp"

namespace histofw {
namespace {

constexpr const char* suite_warning = "suite's check";

class PythonStage final : public Stage {
 public:
  PythonStage(std::unique_ptr<PythonInput> input, bool tests_check)
      : input_(std::move(input)), shared_(input_->plan), given_(*input_, input_->seed) {
    if (!input_->packed.empty()) {
      warnings["packed input"] = fmt::format(
          "solutions get {} without its gaps or repeats, so a solution that ignores strides would "
          "pass",
          fmt::join(input_->packed, " and "));
    }
    // No solution gets these. A fixed seed gives the same warnings in every run.
    const PythonValues other(*input_, input_->seed + 1);
    given_check_.emplace(given_, other);
    checksum_ = given_.checksum();
    warn_of_same_values(other);
    if (tests_check) try_wrong_answers(other);
  }

  const Instance& instance() const override { return *input_; }
  const std::string& checksum() const override { return checksum_; }
  bool has_phases() const override { return false; }
  bool judges_a_copy() const override { return true; }

  bool reset(bool) override {
    choose_given();
    return true;
  }

  Handout hand_out(std::optional<int> device) override {
    shared_.place_on(device);
    for (std::size_t slot = copies_.size(); slot < input_->plan.arrays.size(); ++slot) {
      const std::size_t bytes = given_.expected(slot).size();
      copies_.push_back(input_->device ? gpu_runtime().allocate(bytes) : heap_memory(bytes));
      outputs_.arrays.emplace_back(copies_.back()->address(), bytes);
    }
    wipe();
    Handout handout = shared_.handout();
    std::get<ArrayLayout>(handout.layout).python_call = input_->call;
    return handout;
  }

  std::optional<std::string> misfit_of(const Calling& calling) const override {
    return call_fault(calling, input_->solve_parameters, Strictness::lenient);
  }

  void allow(std::optional<Precision> precision) override {
    precision_ = precision;
    accuracy_.reset();
    has_asked_suite_ = false;
    warnings.erase(suite_warning);
    shared_.restart_poisons();
  }
  std::optional<Accuracy> accuracy() const override { return accuracy_; }
  void wipe() override { shared_.wipe(); }

  void draw(std::uint64_t secret) override {
    forget_new();
    if (is_large()) given_.release();
    new_.emplace(*input_, static_cast<std::uint32_t>(secret));
    new_check_.emplace(*new_, *given_check_);
  }

  void choose_given() override {
    if (given_.is_released()) forget_new();
    given_.restore();
    is_on_new_ = false;
  }
  void choose_old() override { is_on_new_ = false; }
  void choose_new() override { is_on_new_ = true; }
  bool is_new() const override { return current().checksum() != checksum_; }
  Settings keys_of_new() const override {
    return {{"seed", static_cast<std::int64_t>(current().seed())}};
  }

  void poison_output() override { outputs_.poison = shared_.poison(); }

  double put_input() override {
    if (current().is_released()) return 0;
    const Stopwatch watch;
    for (std::size_t slot = 0; slot < copies_.size(); ++slot)
      copier().copy(shared_.address_of(slot), current().given(slot).data(),
                    current().given(slot).size());
    const double ms = watch.ms();
    for (std::size_t slot = 0; slot < copies_.size(); ++slot) shared_.remember(slot);
    return shared_.is_on_device() && !input_->device ? ms : 0;
  }

  double fetch_output(const ReturnedArrays& returned) override {
    const Stopwatch watch;
    for (std::size_t slot = 0; slot < copies_.size(); ++slot) {
      const Bytes target = outputs_.arrays[slot];
      if (!target.empty()) copier().copy(target.data(), source_of(slot, returned), target.size());
    }
    return shared_.is_on_device() && !input_->device ? watch.ms() : 0;
  }

  std::optional<std::string> find_damage() override { return shared_.find_damage(); }

  std::optional<std::string> find_fault() override {
    Judgement judgement =
        (is_on_new_ ? new_check_ : given_check_)->judge(outputs_, precision_, accuracy_);
    if (!is_on_new_ || judgement.fault) accuracy_ = judgement.accuracy;
    if (!judgement.fault && std::exchange(has_asked_suite_, true)) return std::nullopt;
    if (current().passes_in_suite(outputs_.arrays) != judgement.fault.has_value())
      return judgement.fault;
    if (judgement.fault)
      return *judgement.fault +
             fmt::format("\n{}'s own check would pass this answer.", input_->suite);
    warnings[suite_warning] = fmt::format(
        "{}'s own check would refuse this answer, though it errs no more than rounding explains",
        input_->suite);
    return std::nullopt;
  }

  void save(const File& file) const override {
    std::vector<HostBuffer> memory;
    std::vector<Bytes> arrays;
    for (const Bytes output : outputs_.arrays) {
      arrays.push_back(memory.emplace_back(output.size()).bytes());
      given_.place().copy(arrays.back().data(), output.data(), output.size());
    }
    save_outputs(input_->plan, arrays, file);
  }

 private:
  const PythonValues& current() const { return is_on_new_ ? *new_ : given_; }

  const ArrayPlace& copier() const {
    return shared_.is_on_device() || input_->device ? gpu_arrays() : host_arrays();
  }

  // Two such inputs would leave the solution and the reference too little room.
  bool is_large() const {
    const std::uint64_t room = input_->device
                                   ? gpu_runtime().cards().at(*input_->device).memory_bytes
                                   : available_memory();
    return shared_.bytes() > room / 12;
  }

  void forget_new() {
    is_on_new_ = false;
    new_check_.reset();
    new_.reset();
  }

  const std::uint8_t* source_of(std::size_t slot, const ReturnedArrays& returned) const {
    const ReturnedArray* array = returned.find(slot);
    const std::size_t bytes = outputs_.arrays[slot].size();
    if (!array) return shared_.address_of(slot);
    if (array->place == ReturnedArray::Place::device) return returned.on_device(*array, bytes);
    if (array->place == ReturnedArray::Place::host && !shared_.is_on_device()) {
      returned.read_from_host(*array, {shared_.address_of(slot), bytes});
      return shared_.address_of(slot);
    }
    if (array->offset > shared_.bytes() - bytes) refuse_false_place();
    return shared_.memory().address() + array->offset;
  }

  void warn_of_same_values(const PythonValues& other) {
    if (other.checksum() == checksum_) {
      warnings["same input"] =
          "the problem gives the same values, or other shapes, for another seed; so a solution "
          "that remembers its answer would pass";
      return;
    }
    // The suites pass buffers and tables among the inputs.
    for (std::size_t slot = 0; input_->suite.empty() && slot < input_->plan.arrays.size(); ++slot) {
      const detail::ArrayDeclaration& array = input_->plan.arrays[slot];
      if (array.role != detail::Role::input || input_->plan.scratch_inputs.contains(slot) ||
          element_count(array) < 1024 || other.checksums()[slot] != given_.checksums()[slot])
        continue;
      warnings["same input"] = fmt::format(
          "{} has the same values for another seed, so a solution could work on it once and "
          "remember the result",
          array.name);
    }
  }

  void try_wrong_answers(const PythonValues& other) {
    std::vector<std::string> passed;
    const auto expect_failure = [&](const char* name, double factor) {
      if (!given_check_->is_far_off({given_.answer(), 0xFF, factor}, {})) passed.emplace_back(name);
    };
    expect_failure("zeros", 0);
    // A sum of many values hardly depends on the seed, and then passes or fails by chance.
    if (other.checksum() != checksum_ && !given_check_->is_far_off({other.answer(), 0xFF}, {}, 4))
      passed.emplace_back("nearly the answer to another input");
    // Integers are compared exactly.
    const auto has_floats = [](const detail::ArrayDeclaration& array) {
      return array.role != detail::Role::input && detail::is_float_kind(array.fields.front().kind);
    };
    if (std::ranges::any_of(input_->plan.arrays, has_floats))
      expect_failure("an answer that is 1% too high", 1.01);
    if (!input_->unreturned.empty()) {
      passed.push_back(
          fmt::format("any values in {}, which the reference changes but does not return",
                      fmt::join(input_->unreturned, " and ")));
    }
    if (const auto weakness = given_check_->weakness(passed)) warnings["weak check"] = *weakness;
  }

  std::unique_ptr<PythonInput> input_;
  SharedArrays shared_;
  PythonValues given_;
  std::optional<PythonValues> new_;
  std::optional<ArrayCheck> given_check_;
  std::optional<ArrayCheck> new_check_;
  std::string checksum_;
  bool is_on_new_ = false;
  bool has_asked_suite_ = false;
  std::optional<Precision> precision_;
  std::optional<Accuracy> accuracy_;
  std::vector<std::unique_ptr<ArrayMemory>> copies_;
  Outputs outputs_{{}, 0};
};

}  // namespace

std::unique_ptr<Stage> make_python_stage(std::unique_ptr<PythonInput> input, bool tests_check) {
  return std::make_unique<PythonStage>(std::move(input), tests_check);
}

}  // namespace histofw
