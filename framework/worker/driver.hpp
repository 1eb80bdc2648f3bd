// One solution object on one input, whether it is a plugin's class or a plain `solve`.
#pragma once

#include <histofw/detail/entry.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "worker/mapped_input.hpp"

namespace histofw {

// This class itself is a solution that does nothing.
class HostDriver {
 public:
  virtual ~HostDriver() = default;

  // The timed phases.
  virtual detail::Outcome initialize(const Parameters&, Context&) { return {}; }
  virtual bool prepares_once() const { return false; }
  virtual detail::Outcome prepare_once() { return {}; }
  virtual detail::Outcome prepare(Context&) { return {}; }
  virtual detail::Outcome run(Context&) { return {}; }
  virtual detail::Outcome finalize(Context&) { return {}; }
  virtual detail::Outcome release(Context&) { return {}; }

  // The worker's own, untimed steps.
  virtual void begin_step(const Step& /*step*/) {}
  virtual void before_prepare() {}
  virtual void after_finalize() {}
  virtual bool is_python() const { return false; }
  // Of the last run.
  virtual std::vector<ReturnedArray> returned() const { return {}; }
  // Gives what puts back the inputs that a run overwrites.
  virtual std::function<void()> keep_inputs() {
    return [] {};
  }
  // Says how a release has left the input's pinning changed, if it has.
  virtual std::optional<std::string> find_pinning_fault() const { return std::nullopt; }
};

using MakeDriver =
    std::function<std::unique_ptr<HostDriver>(const MappedInput& input, bool on_gpu)>;

// For the plugin or the `solve` in a library, or for the Python file that a manifest names.
MakeDriver load_solution(const std::filesystem::path& library, const Calling& calling);

}  // namespace histofw
