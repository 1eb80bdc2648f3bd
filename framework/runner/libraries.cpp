#include "runner/libraries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <set>
#include <sstream>

#include "runner/built_ins.hpp"
#include "support/errors.hpp"
#include "support/notes.hpp"
#include "support/text.hpp"

namespace histofw {

namespace fs = std::filesystem;

std::vector<fs::path> libraries_under(const fs::path& place) {
  if (!fs::is_directory(place)) return {place};
  std::vector<fs::path> found;
  for (fs::recursive_directory_iterator entry(place, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    if (entry.depth() == 1) entry.disable_recursion_pending();
    const fs::path extension = entry->path().extension();
    if (extension == ".so" || extension == ".unbuilt") found.push_back(entry->path());
  }
  std::sort(found.begin(), found.end());
  return found;
}

std::vector<fs::path> find_libraries(const PluginNeeds& needs) {
  std::vector<fs::path> places;
  for (const std::string& path : needs.paths) {
    if (!fs::exists(path))
      throw UsageError(fmt::format("--pluginPath {} does not exist", in_quotes(path)));
    places.emplace_back(path);
  }
  const char* variable = std::getenv("HISTOFW_PLUGIN_PATH");
  std::istringstream listed(variable ? variable : "");
  for (std::string path; std::getline(listed, path, ':');) {
    if (fs::exists(path)) {
      places.emplace_back(path);
    } else if (!path.empty()) {
      print_prose(fmt::format("note: {} in HISTOFW_PLUGIN_PATH does not exist", in_quotes(path)));
    }
  }
  // A user's library may be of any workload.
  std::vector<fs::path> libraries = built_in_libraries(needs, needs.named_only && places.empty());
  std::set<fs::path> seen(libraries.begin(), libraries.end());
  for (const fs::path& place : places) {
    for (const fs::path& library : libraries_under(place)) {
      if (seen.insert(fs::weakly_canonical(library)).second) libraries.push_back(library);
    }
  }
  return libraries;
}

}  // namespace histofw
