// From a source file to a library, through the cache.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "compiler/cache.hpp"
#include "compiler/diagnostics.hpp"
#include "compiler/toolchain.hpp"
#include "results/events.hpp"

namespace histofw {

class Compiler {
 public:
  explicit Compiler(Listener listener = ignore_event) : tell_(std::move(listener)) {}

  // Compiles those that are not in the cache, on all cores. Throws Interrupted and UsageError.
  void compile(const std::vector<Recipe>& recipes);
  // Within one run it stays the same. A library that has left the cache is made again.
  const Compiled& result_of(const Recipe& recipe);
  // The same for a library that this object gave earlier; null for any other.
  const Compiled* result_with(const std::filesystem::path& library);

  // A library of a shipped source that needs no compiling. It may be for another CPU or card.
  std::optional<Compiled> at_hand(const std::filesystem::path& source);
  // Compiles shipped sources into the installation, for this CPU and for any machine with the
  // cards of `architectures`. Throws UsageError with all that a failing compiler printed.
  void prebuild(const std::vector<std::filesystem::path>& sources, const std::string& architectures,
                const std::string& more_flags);

 private:
  const Toolchain& toolchain(const Recipe& recipe);
  std::string key_of(const Recipe& recipe);
  bool take_ready(const Recipe& recipe, bool is_portable);
  bool look_up(const Recipe& recipe);
  void build(const std::vector<Recipe>& recipes,
             const std::function<void(const Recipe&, CacheEntry&, bool is_reusable)>& take);
  bool collect_inputs(const Recipe& recipe, const Workplace& place,
                      std::filesystem::file_time_type start, CacheEntry& entry);
  Compiled result_from(const Recipe& recipe, const CacheEntry& entry);
  void note_unused_defines(const Recipe& recipe,
                           const std::vector<std::filesystem::path>& own_files);
  void adopt(const Recipe& recipe, const CacheEntry& entry);

  Listener tell_;
  Cache cache_;
  std::map<Recipe, Toolchain> toolchains_;
  std::map<Recipe, Compiled> results_;
  std::set<std::pair<std::filesystem::path, std::string>> examined_macros_;
};

// A source that is not trusted. The compiler is started by `launcher`, and writes only to `folder`.
struct ConfinedRecipe {
  Recipe recipe;
  std::filesystem::path folder;
  std::vector<std::string> launcher;
};

// Uses no cache, and reads no file that a source names. Throws Interrupted.
std::vector<Compiled> compile_confined(const std::vector<ConfinedRecipe>& jobs,
                                       double timeout_seconds, int at_once);

}  // namespace histofw
