// A problem in Python. Its arrays stay where Python made them, which may be a GPU.
#pragma once

#include <memory>
#include <nlohmann/json.hpp>

#include "problem/solved_input.hpp"
#include "problem/workload.hpp"
#include "worker/python_adapter.hpp"

namespace histofw {

// Throws UsageError.
std::unique_ptr<LoadableWorkload> make_python_workload(const std::filesystem::path& manifest);

// What is the same for all the values of one input: its arrays' shapes and how they are passed.
class PythonInput final : public Instance {
 public:
  // Makes the given values and their answer. Throws PythonFault, as do those of PythonValues.
  PythonInput(const std::filesystem::path& manifest, const Settings& keys,
              std::optional<int> device);
  PythonInput(const PythonInput&) = delete;
  PythonInput& operator=(const PythonInput&) = delete;
  ~PythonInput() override;

  Work work() const override;
  Settings facts() const override { return {}; }

  ArrayPlan plan{{}};
  std::vector<WorkloadInfo::SolveParameter> solve_parameters;  // for a solution in C++
  std::string call;                                            // for one in Python
  std::string suite;                                           // empty for histofw's own format
  std::vector<std::string> packed;      // inputs whose strides a solution does not get
  std::vector<std::string> unreturned;  // inputs whose change by the reference is not checked
  std::uint32_t seed;
  std::optional<int> device;  // where the arrays lie
};

// The values of one seed, with their answer.
class PythonValues final : public SolvedInput {
 public:
  PythonValues(const PythonInput& input, std::uint32_t seed);
  PythonValues(const PythonValues&) = delete;
  PythonValues& operator=(const PythonValues&) = delete;
  ~PythonValues() override;

  // Gives their memory back, and makes them again.
  void release();
  void restore();
  bool is_released() const { return given_.empty(); }

  const ArrayPlan& plan() const override { return input_.plan; }
  const ArrayPlace& place() const override;
  Bytes given(std::size_t array) const override { return given_.at(array); }
  Bytes expected(std::size_t array) const override { return expected_.at(array); }
  Shifts probe(const Probe& how, const AnswerSizes& sizes) const override;

  // What the suite's own harness would say of these outputs, if it can say.
  std::optional<bool> passes_in_suite(const OutputBytes& outputs) const;

  std::uint32_t seed() const { return seed_; }
  const std::vector<std::uint64_t>& checksums() const { return checksums_; }
  std::string checksum() const;

 private:
  OutputBytes arrays_at(const nlohmann::json& addresses) const;

  const PythonInput& input_;
  std::uint32_t seed_;
  std::uint64_t id_ = 0;
  std::vector<std::uint64_t> checksums_;
  OutputBytes given_;
  // A probe may replace the answer by a more exact one.
  mutable OutputBytes expected_;
  mutable bool is_exact_ = false;
};

}  // namespace histofw
