// A case is resolved once: to a library that can run it here, or to the reason why none can.
#pragma once

#include <filesystem>
#include <optional>

#include "compiler/compiler.hpp"
#include "experiment/case.hpp"
#include "runner/hardware.hpp"

namespace histofw {

struct Resolution {
  std::optional<Plugin::Defect> obstacle;
  std::filesystem::path library = {};
  const Compiled* compiled = nullptr;  // unless it is a user's library
  bool lacks_only_a_gpu = false;
};

// Compiles the case's variant of a source and its problem, if the cache lacks or has lost them.
Resolution resolve(const Case& one, Hardware& hardware);
// Compiles together all that those calls would compile one by one.
void compile_ahead(const std::vector<const Case*>& cases, Hardware& hardware);

// The library of the problem's GPU reference. Null if the plain reference must serve this case.
// Throws UsageError if its source is missing or faulty.
const Compiled* gpu_reference_for(const Case& one, Hardware& hardware);

// Where a plain function runs. PyTorch takes a GPU if there is one. `problem` is its source, and
// decides for a Python file that names no package; it may be empty.
Placement placement_of(const std::filesystem::path& solution, const std::filesystem::path& problem,
                       Hardware& hardware);

// `params` may hold more than macros and compiler flags.
Recipe recipe_of(const Plugin& plugin, const Settings& params, Hardware& hardware);
// `workload` is null if it is unknown.
Plugin::Defect defect_of(const CompileFault& fault, const Workload* workload);
std::optional<Plugin::Defect> defect_of(const Compiled& compiled, const Workload& workload);

}  // namespace histofw
