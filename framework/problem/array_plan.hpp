// A problem that is stated with <histofw/problem.hpp>: what its setup says for one input.
#pragma once

#include <histofw/detail/problem_host.hpp>

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "support/errors.hpp"
#include "support/settings.hpp"

namespace histofw {

std::size_t element_count(const detail::ArrayDeclaration& array);
inline std::size_t byte_count(const detail::ArrayDeclaration& array) {
  return element_count(array) * array.element_size;
}

// The problem does not take these keys or this file.
class Refused : public UsageError {
 public:
  using UsageError::UsageError;
};

// Runs a setup without touching any array. Classes derived from it add the work.
class ArrayPlan : public detail::ProblemHost {
 public:
  struct DeclaredKey {
    Parameter parameter;
    bool is_size;
    Value value;
  };

  // Keys that `given` lacks take their defaults.
  explicit ArrayPlan(Settings given, std::optional<std::string_view> file = {})
      : given_(std::move(given)), file_(file) {}
  virtual ~ArrayPlan() = default;

  // Throws Refused, or UsageError for a problem that is stated wrongly.
  ArrayPlan& run(const detail::ProblemEntry& problem);

  // Of the arrays that a run reads, and of those that it writes.
  double bytes_read() const { return bytes_without(detail::Role::output); }
  double bytes_written() const { return bytes_without(detail::Role::input); }
  double traffic() const { return rules.traffic.value_or(bytes_read() + bytes_written()); }

  bool is_constant(std::size_t array) const { return constants.contains(arrays[array].name); }
  std::vector<std::string> input_names() const;
  // The integers of a problem's own fill may be offsets, which must stay in order.
  bool may_halve(std::size_t array, const detail::Field& field) const {
    return detail::is_float_kind(field.kind) || is_drawn[array];
  }

  std::vector<DeclaredKey> keys;
  std::vector<detail::ArrayDeclaration> arrays;
  std::vector<bool> is_drawn;  // of each array: histofw chooses its values
  std::vector<detail::Argument> arguments;
  std::set<std::string> constants;
  std::map<std::size_t, std::size_t> lengths;  // for an output, the one that counts it
  std::vector<std::vector<std::size_t>> any_orders;
  std::string gpu_source;  // these two of its GPU reference
  std::string gpu_flags;
  bool reads_file = false;
  bool has_file_values = false;  // that are not constant, and for which the judge has no new ones
  bool has_own_check = false;
  // A problem in Python sets these three.
  std::set<std::size_t> scratch_inputs;    // a solution may overwrite these
  std::uint64_t most_blocks = UINT64_MAX;  // of an output, so that a GPU need not wait for the host
  double most_terms = 1e30;                // that a sum is allowed the rounding errors of

 protected:
  detail::ArrayView array(
      const detail::ArrayDeclaration& declaration,
      const std::function<void(const detail::ArrayView&, Random&)>& fill) override;
  void assign(std::size_t array, std::span<const std::byte> values) override;
  void check(const std::function<std::string()>&) override { has_own_check = true; }
  void finish(const std::vector<detail::Argument>& given,
              const std::function<void(void* const*)>& reference) override;

 private:
  Value key(const Parameter& parameter, bool is_size) override;
  void require(bool condition, std::string_view message) override;
  std::optional<std::string_view> file() override;
  void constant(std::string_view next_array) override { constants.emplace(next_array); }
  void length(std::size_t array, std::size_t counter) override { lengths[array] = counter; }
  void any_order(const std::vector<std::size_t>& group) override { any_orders.push_back(group); }
  void gpu_reference(std::string_view source, std::string_view flags) override {
    gpu_source = source;
    gpu_flags = flags;
  }
  double bytes_without(detail::Role role) const;

  Settings given_;
  std::optional<std::string_view> file_;
};

// The address of each argument, for detail::Caller. `arrays` must outlive the result.
std::vector<void*> argument_addresses(const std::vector<detail::Argument>& arguments,
                                      std::vector<void*>& arrays);

}  // namespace histofw
