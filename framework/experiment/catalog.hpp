// The plugins that were found, as the front process knows them: by description only.
#pragma once

#include <histofw/plugin_info.hpp>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "problem/workload.hpp"
#include "results/record.hpp"
#include "support/key.hpp"

namespace histofw {

inline constexpr const char* default_workload = "histogram";
// Names a built-in plugin even if a user's has taken its name.
inline constexpr std::string_view built_in_prefix = "builtin:";

class Compiler;

struct Plugin {
  // Why it cannot run. Its parameters are then unknown.
  struct Defect {
    Status status;
    std::string message;
  };

  std::string workload = {};  // empty for a library too broken to say
  std::string name = {};
  std::string summary = {};
  Placement placement = Placement::gpu;
  std::vector<Key> keys = {};  // its own parameters, and those for the compiler and the devices
  std::filesystem::path path = {};
  std::optional<Defect> defect = {};
  std::filesystem::path source = {};  // the same as `path` if that is a user's source
  bool is_built_in = false;           // `path` is then a shipped source
  bool is_solution = false;           // a source with a plain function, and no class
  bool is_listed = true;  // false for the second name of a plugin that is listed by its first
  std::shared_ptr<Compiler> compiler = {};  // its catalog's

  std::string entry = {};  // as in Recipe; `path` is then the problem's source

  bool needs_gpu() const { return placement != Placement::cpu; }
};

struct Catalog {
  std::vector<std::shared_ptr<const Workload>> workloads;  // the default one first
  std::vector<Plugin> plugins;
  std::vector<std::string> shipped_workloads;  // loaded or not
  std::vector<Key> unbuilt_keys;               // of the shipped plugins that are not built yet
  std::vector<std::string> warnings;           // about libraries that cannot be used
  std::shared_ptr<Compiler> compiler;          // it has made the libraries of the sources here

  // A user's takes the place of a built-in one of its name. Throws UsageError for two of a user's.
  void add_workload(const std::shared_ptr<const Workload>& workload);
  // Gives each built-in plugin its second name. A source takes a name from any library, and a
  // user's library from a built-in one.
  void add_plugins(const std::vector<Plugin>& found);

  // A name here may be a source's absolute path.
  const Workload* lookup_workload(std::string_view name) const;
  // Throws UsageError, with the nearest name.
  const Workload& find_workload(std::string_view name) const;
  // Whatever the letter case; null if there is none. Throws UsageError if there are several.
  const Plugin* lookup(std::string_view workload, std::string_view name) const;
  // As lookup, but throws UsageError with the nearest name.
  const Plugin& find(std::string_view workload, std::string_view name) const;
  // Says so if the plugin has taken a built-in one's name.
  std::optional<std::string> note_on_name(const Plugin& plugin) const;
  // The plugins that have this parameter of their own.
  std::vector<std::string> owners_of(std::string_view parameter) const;
  // Whether a plugin was left out of this build or does not compile, so that its parameters are
  // unknown.
  bool has_unbuilt_plugins() const;
};

std::string placement_name(Placement placement);

}  // namespace histofw
