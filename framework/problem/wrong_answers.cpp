#include "problem/wrong_answers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "problem/child_process.hpp"

namespace histofw {
namespace {

// The reference's answer in memory of its own, to be changed.
class ChangedAnswer {
 public:
  using Change = std::function<void(std::size_t array, Bytes values)>;
  static constexpr std::uint8_t poison = 0xCD;

  explicit ChangedAnswer(const ArrayInput& input) : input_(input) {
    for (std::size_t array = 0; array < input.plan().arrays.size(); ++array)
      outputs_.arrays.push_back(memory_.emplace_back(input.expected(array).size()).bytes());
  }

  const Outputs& after(const Change& change) {
    for (std::size_t array = 0; array < outputs_.arrays.size(); ++array) {
      std::ranges::copy(input_.expected(array), outputs_.arrays[array].begin());
      if (!outputs_.arrays[array].empty()) change(array, outputs_.arrays[array]);
    }
    return outputs_;
  }

 private:
  const ArrayInput& input_;
  std::vector<HostBuffer> memory_;
  Outputs outputs_{{}, poison};
};

}  // namespace

void require_reference_to_pass(const ArrayInput& input) {
  if (!input.plan().has_own_check ||
      input.own_fault(ChangedAnswer(input).after([](std::size_t, Bytes) {})).empty())
    return;
  throw UsageError(
      fmt::format("the check of the problem {} does not pass the answer of its own reference",
                  input.problem().name));
}

std::map<std::string, std::string> find_weaknesses(const ArrayInput& input, const ArrayCheck& check,
                                                   const ArrayInput& other) {
  const ArrayPlan& plan = input.plan();
  ChangedAnswer answer(input);
  std::vector<std::string> passed;
  std::vector<std::string> crashed;
  const auto expect_failure = [&](const std::string& name, const ChangedAnswer::Change& change) {
    // A wrong answer may well crash a check that trusts its indices.
    const std::optional<bool> outcome =
        plan.has_own_check
            ? value_from_child(0, [&] { return input.own_fault(answer.after(change)).empty(); })
            : !check.is_far_off(answer.after(change), {});
    if (outcome != false) (outcome ? passed : crashed).push_back(name);
  };
  expect_failure("zeros", [](std::size_t, Bytes values) { std::ranges::fill(values, 0); });
  expect_failure("an untouched output", [&](std::size_t array, Bytes values) {
    std::ranges::fill(values, ChangedAnswer::poison);
    std::ranges::copy(input.given(array), values.begin());
  });
  expect_failure("another input's answer", [&](std::size_t array, Bytes values) {
    std::ranges::copy(other.expected(array), values.begin());
  });
  for (std::size_t spoiled = 0; spoiled < plan.arrays.size(); ++spoiled) {
    if (input.expected(spoiled).empty()) continue;
    const detail::ArrayDeclaration& declared = plan.arrays[spoiled];
    expect_failure("a spoiled element of " + declared.name, [&](std::size_t array, Bytes values) {
      if (array == spoiled) spoil_one(declared, values);
    });
  }

  std::map<std::string, std::string> warnings;
  if (const auto weakness = check.weakness(passed)) warnings["weak check"] = *weakness;
  if (!crashed.empty()) {
    warnings["frail check"] =
        fmt::format("the problem's check crashes on {}", fmt::join(crashed, ", and on "));
  }
  return warnings;
}

}  // namespace histofw
