// The commands that start a compiler or a worker under bubblewrap.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace histofw {

class GradingSandbox {
 public:
  using Paths = std::vector<std::filesystem::path>;

  // The address space of each process of a compiler.
  static constexpr std::uint64_t tool_bytes = std::uint64_t{4} << 30;

  enum class Kind {
    none,         // for trusted code, which then starts as in any run
    only_limits,  // and a clean environment
    bubblewrap,
  };

  // Inside are the system's programs and libraries, the compilers, histofw and `shown`, all
  // read-only. `hidden` stays out even if it lies within those. Throws UsageError if bubblewrap
  // does not work.
  GradingSandbox(Kind kind, Paths shown, Paths hidden);

  bool is_on() const { return !bubblewrap_.empty(); }

  // Each gives the words to put before a command.

  // It also sees `readable`, and what it writes to `folder` is kept.
  std::vector<std::string> for_tool(const Paths& readable,
                                    const std::filesystem::path& folder) const;
  // It has the GPUs, and nothing that it writes is kept. It can read `folder`.
  std::vector<std::string> for_worker(const std::filesystem::path& folder, bool needs_python) const;

 private:
  // `more` are bubblewrap's own options.
  std::vector<std::string> launcher(const Paths& readable, const std::filesystem::path& folder,
                                    const std::vector<std::string>& more) const;

  Kind kind_;
  std::filesystem::path bubblewrap_;
  bool bounds_tmpfs_ = false;
  Paths shown_;
  Paths hidden_;
  mutable Paths python_folders_;  // empty until they are needed
};

// Whether `path` is `folder` or lies below it, by their names alone.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace histofw
