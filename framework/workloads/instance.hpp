#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/file.hpp"
#include "support/settings.hpp"
#include "workloads/output_buffer.hpp"

namespace histofw {

// What one run has to do.
struct Work {
  std::uint64_t bytes = 0;  // that it must move at the least; the basis of GB/s
  std::uint64_t items = 0;
  std::string unit;  // what the items are, such as "samples"
};

// One loaded input with its reference answer and output buffers. It lives in the worker.
class Instance {
 public:
  enum class Part {
    warm_up,    // small enough for the slowest algorithm
    screening,  // large enough to rank parameters as the whole input would
  };

  virtual ~Instance() = default;

  // The workload's Shape, Input and Output, as the SDK declares them.
  virtual const void* shape() const = 0;
  virtual const void* input() const = 0;
  virtual void* output() = 0;

  virtual Work work() const = 0;
  // Sizes that the input keys do not state, such as a file's number of nodes.
  virtual Settings facts() const = 0;
  // What the user should know about how the input was read.
  virtual std::vector<std::string> notes() const { return {}; }

  // All that input() points to, each region on pages of its own (a HostBuffer).
  virtual std::vector<std::span<const std::uint8_t>> input_memory() const = 0;
  // Whether the runner is to pin input_memory().
  virtual bool wants_pinned_input() const { return false; }
  // All that output() points to.
  virtual std::vector<OutputBuffer*> output_buffers() = 0;

  // Called once, before any of the functions below.
  virtual void compute_reference() = 0;
  // Changes the input's values slightly, keeping its shape, so that the right answer changes.
  // Pass 0 restores the input as given. Must be cheap, or remember what it computes.
  virtual void vary(int pass) = 0;
  // What is wrong with the output, if anything: a first line, then details.
  virtual std::optional<std::string> find_fault() const = 0;
  // A line to print about a verified output, such as its optimum.
  virtual std::string answer() const { return {}; }
  // Writes the output in the workload's --save format.
  virtual void save(const File& file) const = 0;

  // A smaller instance of the same kind, or null if this one is small enough.
  virtual std::unique_ptr<Instance> part(Part purpose) const = 0;
};

}  // namespace histofw
