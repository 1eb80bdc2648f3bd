// What must be known of an experiment before its problems and algorithms can be looked for.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiment/document.hpp"
#include "support/key.hpp"
#include "support/settings.hpp"

namespace histofw {

struct PluginNeeds {
  struct Source {
    std::filesystem::path path;
    std::string workload;                  // as name_in gives it; empty if any will do
    std::vector<Key> keys;                 // its macros, and the compiler's flags
    std::vector<Settings> first_variants;  // their values; never empty
  };

  // An algorithm and its workload, as name_in gives them. An empty one is any.
  struct Name {
    std::string workload;
    std::string algorithm;
    NodePtr workload_node;  // null if none is named
    NodePtr algorithm_node;

    bool means(const std::string& shipped_algorithm) const;
  };

  std::vector<std::string> paths = {};
  std::vector<Name> names = {};
  std::vector<std::filesystem::path> problem_sources = {};
  std::vector<Source> sources = {};
  // Leaves out the other shipped libraries, which take time to load and serve only messages.
  bool named_only = false;
  // The cases are about to run, so a shipped plugin that cannot run here need not be compiled.
  bool runs_here = false;
};

// The file that states a folder's problem, if it has one.
std::optional<std::filesystem::path> problem_in(const std::filesystem::path& folder);

// The name of a workload or an algorithm. That of a source becomes an absolute path.
std::string name_in(const Node& node, std::string_view what, const std::filesystem::path& folder);

// As expand_experiment takes them. Where no workload is named, `usual_workload` is meant.
PluginNeeds plugin_needs(const Document& document, const std::filesystem::path& folder,
                         const Layer& overrides, const std::string& usual_workload);

}  // namespace histofw
