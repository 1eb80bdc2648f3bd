#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "support/file.hpp"

namespace histofw {

// A destination that is replaced whole or not at all. "-" is standard output. Devices and pipes
// are written in place.
class OutputFile {
 public:
  // Throws UsageError at once if the destination cannot be written, and changes nothing.
  explicit OutputFile(std::filesystem::path path);

  // Throws UsageError if `input` is this same file under any name.
  void refuse_if_same_as(const std::filesystem::path& input) const;

  void write(std::string_view content) const;
  void write(const std::function<void(const File&)>& fill) const;

 private:
  std::filesystem::path path_;
};

}  // namespace histofw
