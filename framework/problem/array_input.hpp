// Making one whole input of a problem that is stated with <histofw/problem.hpp>, and its answer.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "problem/array_data.hpp"
#include "problem/array_order.hpp"
#include "problem/array_values.hpp"
#include "problem/data_variation.hpp"
#include "problem/fast_reference.hpp"
#include "problem/instance.hpp"
#include "problem/solved_input.hpp"
#include "support/host_buffer.hpp"

namespace histofw {

class ArrayInput final : public Instance, public SolvedInput {
 public:
  // Fills the arrays by the key `seed` and from the files, and runs the reference.
  ArrayInput(const detail::ProblemEntry& problem, Settings keys, std::optional<std::string> file,
             ArrayData data = {}, std::shared_ptr<FastReference> fast_reference = {});
  // An input of the same shape and the same constants, with new values. `like` must outlive it.
  ArrayInput(const ArrayInput& like, std::uint32_t seed);

  // Gives it other new values, in the same memory, and runs the reference again.
  void refill(std::uint32_t seed, ValueKind kind = ValueKind::usual);

  const detail::ProblemEntry& problem() const { return problem_; }
  // A plan that has not run yet, for the same keys and file.
  ArrayPlan blank_plan() const;
  const ArrayPlan& plan() const override { return *plan_; }
  ValueKind kind() const override { return kind_; }
  // That the values and their answer took.
  double seconds() const { return seconds_; }
  Bytes given(std::size_t array) const override { return arrays_.at(array).given; }
  Bytes expected(std::size_t array) const override { return arrays_.at(array).expected; }
  Shifts probe(const Probe& how, const AnswerSizes& sizes) const override;
  std::string own_fault(const Outputs& outputs) const override;
  // Null where the plain reference gives the answers.
  FastReference* fast_reference() const { return fast_reference_.get(); }
  bool has_data() const { return !data_.is_empty(); }

  Work work() const override;
  Settings facts() const override;

 private:
  class Maker;
  struct Values {
    Bytes given;
    Bytes expected;
    std::optional<Variation> variation = {};  // if --data has filled it, and it is not constant
  };

  void fill(std::uint64_t seed);
  Bytes allocate(std::size_t bytes);

  const detail::ProblemEntry& problem_;
  Settings keys_;
  std::shared_ptr<const std::string> file_;
  ArrayData data_;
  std::shared_ptr<FastReference> fast_reference_;
  const ArrayInput* like_ = nullptr;  // null in the input as given
  std::optional<ArrayPlan> plan_;
  ValueKind kind_ = value_kind_of(keys_);
  double seconds_ = 0;
  std::vector<HostBuffer> memory_;
  std::vector<Values> arrays_;
};

// Writes outputs as a .npy file. Several become the fields of one record.
void save_outputs(const ArrayPlan& plan, const std::vector<Bytes>& outputs, const File& file);

}  // namespace histofw
