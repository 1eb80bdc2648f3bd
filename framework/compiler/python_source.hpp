// Python needs no compiler. What stands for its library is a manifest: a JSON file that tells the
// adapter which source to load, and how.
#pragma once

#include <set>
#include <string>

#include "compiler/diagnostics.hpp"

namespace histofw {

// What a source and the modules beside it say, read without running them.
struct PythonTraits {
  // `source` may also be a GPU MODE task.yml. Throws UsageError if it cannot be read.
  explicit PythonTraits(const std::filesystem::path& source);

  std::set<std::filesystem::path> files;  // itself, and those beside it that it imports
  std::set<std::string> packages;         // of torch, triton, cupy and numpy
  std::string arrays;  // "torch", "cupy" or "numpy"; empty if nothing says which it takes
};

// Whether the file assigns to `name` at its top level, which is where --define takes effect.
bool sets_constant(const std::filesystem::path& source, const std::string& name);

// Writes the manifest into `folder`.
Compiled package_python(const Recipe& recipe, const std::filesystem::path& folder);

// The packages that a manifest's source imports.
std::set<std::string> packages_of(const std::filesystem::path& manifest);

// Whether the text of a source in any language defines a solution, and is not only a helper.
bool has_entry_point(const std::string& name, const std::string& text);

}  // namespace histofw
