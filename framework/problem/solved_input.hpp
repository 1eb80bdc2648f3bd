// What the check needs of an input and its right answer, whatever language the problem is in.
#pragma once

#include <cfenv>
#include <optional>
#include <string>
#include <vector>

#include "problem/array_order.hpp"
#include "problem/array_place.hpp"
#include "problem/array_values.hpp"

namespace histofw {

struct AnswerSizes;

// A solution's outputs, by the index of the array. An input's entry is empty.
struct Outputs {
  std::vector<Bytes> arrays;
  std::uint8_t poison;  // what a byte that nothing wrote holds
  double factor = 1;    // as in Reading
};

// One more run of the reference, which shows how much rounding matters.
struct Probe {
  enum class Kind {
    nudge,            // every float moves up or down by `share` of itself
    halve_a_few,      // an output that sums many inputs is sure to meet one of those
    round_otherwise,  // up, and down
    in_f64,           // its answer becomes the right one
  };
  // One input in so many is halved.
  static constexpr std::uint64_t sparse_stride = 1024;

  Kind kind;
  double share = 1;
  std::uint64_t seed = 0;
  int rounding = FE_TONEAREST;
};

// For the blocks of all outputs.
using Shifts = std::optional<std::vector<BlockShift>>;

class SolvedInput {
 public:
  virtual ~SolvedInput() = default;

  virtual const ArrayPlan& plan() const = 0;
  virtual ValueKind kind() const { return ValueKind::usual; }

  // Where these two lie, and the outputs that are compared with them.
  virtual const ArrayPlace& place() const { return host_arrays(); }
  // Each is empty where the array's role has none.
  virtual Bytes given(std::size_t array) const = 0;
  virtual Bytes expected(std::size_t array) const = 0;

  OutputBytes answer() const {
    OutputBytes outputs;
    for (std::size_t array = 0; array < plan().arrays.size(); ++array)
      outputs.push_back(expected(array));
    return outputs;
  }

  // Empty if the reference does not take the change.
  virtual Shifts probe(const Probe& how, const AnswerSizes& sizes) const = 0;
  // What the problem's own check says, if the plan has one. Empty for a pass.
  virtual std::string own_fault(const Outputs& /*outputs*/) const { return {}; }
};

}  // namespace histofw
