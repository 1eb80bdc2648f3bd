#pragma once

#include <filesystem>
#include <map>
#include <span>

#include "experiment/case.hpp"
#include "support/file.hpp"

namespace histofw {

// Whether another process, or a second read, would get something else from the path.
bool is_stream(const std::filesystem::path& path);

// Checks every input before anything runs. Standard input and pipes can be read only once, so they
// are copied to scratch files that last as long as this object, and the cases are pointed at those.
class InputFiles {
 public:
  // Throws UsageError. Without `read_streams`, streams are neither read nor checked.
  InputFiles(std::span<Case> cases, bool read_streams);

 private:
  bool stage(Case& one, bool read_streams);

  std::map<std::filesystem::path, File> copies_;
};

}  // namespace histofw
