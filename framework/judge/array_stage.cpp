// A `solve` gets copies: the judge keeps two inputs to itself, and fills the shared arrays from
// one.
#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "judge/shared_arrays.hpp"
#include "judge/stage.hpp"
#include "problem/array_check.hpp"
#include "problem/array_order.hpp"
#include "problem/suitable_values.hpp"
#include "problem/wrong_answers.hpp"
#include "support/checksum.hpp"
#include "support/stopwatch.hpp"

namespace histofw {
namespace {

class ArrayStage final : public Stage {
 public:
  ArrayStage(std::unique_ptr<ArrayInput> given, std::uint64_t secret, bool tests_check)
      : given_(std::move(given)),
        new_seed_(static_cast<std::uint32_t>(secret)),
        new_(*given_, new_seed_),
        given_check_(*given_, new_),
        new_check_(std::in_place, new_, given_check_),
        shared_(given_->plan()) {
    require_reference_to_pass(*given_);
    if (tests_check) warnings = find_weaknesses(*given_, given_check_, new_, new_seed_);
    if (given_check_.could_hide_a_term() && given_->kind() == ValueKind::usual &&
        !given_->plan().has_file_values && !given_->has_data())
      kind_for_lost_terms_ = kind_that_shows_a_lost_term(*given_);
    std::vector<std::span<const std::uint8_t>> inputs;
    for (std::size_t slot = 0; slot < slots(); ++slot) inputs.emplace_back(given_->given(slot));
    checksum_ = checksum_of_memory(inputs);
  }

  const Instance& instance() const override { return *given_; }
  const std::string& checksum() const override { return checksum_; }
  bool has_phases() const override { return false; }
  bool can_time_new_values() const override { return !given_->plan().has_file_values; }

  bool reset(bool) override {
    choose_given();
    return true;
  }

  Handout hand_out(std::optional<int> device) override {
    if (shared_.place_on(device)) place_outputs();
    wipe();
    return shared_.handout();
  }

  void allow(std::optional<Precision> precision) override {
    precision_ = precision;
    accuracy_.reset();
    shared_.restart_poisons();
  }

  std::optional<Accuracy> accuracy() const override { return accuracy_; }

  void wipe() override { shared_.wipe(); }

  bool put_constants() override {
    if (given_->plan().constants.empty()) return false;
    wipe();
    for (std::size_t slot = 0; slot < slots(); ++slot) {
      if (!given_->plan().is_constant(slot)) continue;
      shared_.memory().write(shared_.offset_of(slot), given_->given(slot));
      shared_.remember(slot);
    }
    return true;
  }

  void choose_given() override { is_on_new_ = false; }

  void choose_new() override { is_on_new_ = true; }

  void draw(std::uint64_t secret) override {
    if (has_used_new_) refill(secret, ValueKind::usual);
    has_used_new_ = true;
  }

  bool draw_for_lost_terms(std::uint64_t secret) override {
    if (!kind_for_lost_terms_) return false;
    has_used_new_ = true;
    refill(secret, *kind_for_lost_terms_);
    // At the full size, a sum of one sign may grow past what a float holds exactly.
    if (new_.kind() == ValueKind::whole && !new_check_->has_exact_sums())
      refill(secret, *(kind_for_lost_terms_ = ValueKind::ends));
    return true;
  }

  bool is_new() const override {
    for (std::size_t slot = 0; slot < slots(); ++slot) {
      if (!std::ranges::equal(current().given(slot), given_->given(slot))) return true;
    }
    return false;
  }

  bool rules_out_remembering() const override {
    if (!given_->has_data()) return true;
    if (!can_time_new_values()) return false;
    const OutputBytes old_answer = given_->answer();
    // A problem's own check may crash on another input's answer.
    if (given_->plan().has_own_check)
      return !std::ranges::equal(old_answer, new_.answer(), std::ranges::equal);
    return new_check_->is_far_off({old_answer, outputs_.poison}, precision_);
  }

  Settings keys_of_new() const override {
    if (!can_time_new_values() || given_->has_data() || !given_->plan().constants.empty())
      return {};
    Settings keys = {{"seed", static_cast<std::int64_t>(new_seed_)}};
    if (new_.kind() != given_->kind())
      keys[value_kind_key] = std::string(value_kind_name(new_.kind()));
    return keys;
  }

  void poison_output() override { outputs_.poison = shared_.poison(); }

  double put_input() override {
    const Stopwatch watch;
    for (std::size_t slot = 0; slot < slots(); ++slot) {
      if (!given_->plan().is_constant(slot))
        shared_.memory().write(shared_.offset_of(slot), current().given(slot));
    }
    const double ms = watch.ms();
    for (std::size_t slot = 0; slot < slots(); ++slot) {
      if (!given_->plan().is_constant(slot)) shared_.remember(slot);
    }
    return shared_.is_on_device() ? ms : 0;
  }

  double fetch_output(const ReturnedArrays&) override {
    if (!shared_.is_on_device()) return 0;
    const Stopwatch watch;
    for (std::size_t slot = 0; slot < slots(); ++slot)
      shared_.memory().read(shared_.offset_of(slot), outputs_.arrays[slot]);
    return watch.ms();
  }

  std::optional<std::string> find_damage() override { return shared_.find_damage(); }

  std::optional<std::string> find_fault() override {
    const auto judge = [&](const OutputBytes& arrays) {
      Judgement judgement = (is_on_new_ ? *new_check_ : given_check_)
                                .judge({arrays, outputs_.poison}, precision_, accuracy_);
      if (!is_on_new_ || judgement.fault) accuracy_ = judgement.accuracy;
      return std::move(judgement.fault);
    };
    return judge_as_ordered(given_->plan(), outputs_.arrays, current().answer(), judge);
  }

  void save(const File& file) const override {
    save_outputs(given_->plan(), outputs_.arrays, file);
  }

 private:
  std::size_t slots() const { return given_->plan().arrays.size(); }
  const ArrayInput& current() const { return is_on_new_ ? new_ : *given_; }

  void refill(std::uint64_t secret, ValueKind kind) {
    new_check_.reset();
    new_.refill(new_seed_ = static_cast<std::uint32_t>(secret), kind);
    new_check_.emplace(new_, given_check_);
  }

  void place_outputs() {
    pinned_.clear();
    downloads_.clear();
    outputs_.arrays.clear();
    for (std::size_t slot = 0; slot < slots(); ++slot) {
      const std::size_t bytes = given_->expected(slot).size();
      outputs_.arrays.push_back(shared_.is_on_device() ? downloads_.emplace_back(bytes).bytes()
                                                       : Bytes(shared_.address_of(slot), bytes));
      if (!shared_.is_on_device()) continue;
      for (const Bytes one : {given_->given(slot), new_.given(slot), outputs_.arrays.back()})
        pinned_.emplace_back(one);
    }
  }

  std::unique_ptr<ArrayInput> given_;
  std::uint32_t new_seed_;
  ArrayInput new_;
  ArrayCheck given_check_;
  std::optional<ArrayCheck> new_check_;
  bool is_on_new_ = false;
  bool has_used_new_ = false;
  std::optional<ValueKind> kind_for_lost_terms_;
  std::optional<Precision> precision_;
  std::optional<Accuracy> accuracy_;
  std::string checksum_;

  SharedArrays shared_;
  std::vector<HostBuffer> downloads_;
  std::deque<Pinning> pinned_;
  Outputs outputs_{{}, 0};
};

}  // namespace

std::unique_ptr<Stage> make_array_stage(std::unique_ptr<ArrayInput> given, std::uint64_t secret,
                                        bool tests_check) {
  return std::make_unique<ArrayStage>(std::move(given), secret, tests_check);
}

}  // namespace histofw
