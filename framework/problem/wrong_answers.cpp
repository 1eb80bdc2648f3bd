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
                                                   const ArrayInput& other,
                                                   std::uint32_t other_seed) {
  const ArrayPlan& plan = input.plan();
  ChangedAnswer answer(input);
  std::vector<std::string> passed;
  std::vector<std::string> crashed;
  // Nothing if it crashes, as a check that trusts its indices may well do on a wrong answer.
  const auto passes = [&](const ChangedAnswer::Change& change) -> std::optional<bool> {
    if (!plan.has_own_check) return !check.is_far_off(answer.after(change), {});
    return value_from_child(0, [&] { return input.own_fault(answer.after(change)).empty(); });
  };
  const auto note = [&](const std::string& name, std::optional<bool> outcome) {
    if (outcome != false) (outcome ? passed : crashed).push_back(name);
  };
  const auto expect_failure = [&](const std::string& name, const ChangedAnswer::Change& change) {
    note(name, passes(change));
  };
  expect_failure("zeros", [](std::size_t, Bytes values) { std::ranges::fill(values, 0); });
  expect_failure("an untouched output", [&](std::size_t array, Bytes values) {
    std::ranges::fill(values, ChangedAnswer::poison);
    std::ranges::copy(input.given(array), values.begin());
  });
  const auto passes_answer_to = [&](const ArrayInput& one) {
    return passes([&](std::size_t array, Bytes values) {
      std::ranges::copy(one.expected(array), values.begin());
    });
  };
  // Two means of many values are sometimes equal by chance, so one pass says little.
  const std::optional<bool> first = passes_answer_to(other);
  note("another input's answer",
       first == true ? passes_answer_to(ArrayInput(input, other_seed + 1)) : first);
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
