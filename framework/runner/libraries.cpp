#include "runner/libraries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include "experiment/case.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

std::set<fs::path> files_under(const fs::path& place) {
  if (!fs::is_directory(place)) return {place};
  std::set<fs::path> found;
  for (fs::recursive_directory_iterator entry(place, fs::directory_options::skip_permission_denied);
       entry != fs::recursive_directory_iterator(); ++entry) {
    if (entry.depth() == 1) entry.disable_recursion_pending();
    found.insert(entry->path());
  }
  return found;
}

}  // namespace

std::vector<fs::path> users_libraries(std::vector<std::string> paths,
                                      std::vector<std::string>& warnings) {
  const char* variable = std::getenv("HISTOFW_PLUGIN_PATH");
  std::istringstream listed(variable ? variable : "");
  for (std::string path; std::getline(listed, path, ':');) {
    if (fs::exists(path)) {
      paths.push_back(path);
    } else if (!path.empty()) {
      warnings.push_back(in_quotes(path) + " in HISTOFW_PLUGIN_PATH does not exist");
    }
  }
  std::vector<fs::path> libraries;
  std::set<fs::path> seen;
  for (const std::string& path : paths) {
    if (!fs::exists(path))
      throw UsageError(fmt::format("--pluginPath {} does not exist", in_quotes(path)));
    for (const fs::path& file : files_under(path)) {
      if (file != path && file.extension() != ".so" && file.extension() != ".unbuilt") continue;
      const fs::path real = fs::weakly_canonical(file);
      if (real.parent_path().parent_path() != built_in_plugins() && seen.insert(real).second)
        libraries.push_back(file);
    }
  }
  return libraries;
}

std::optional<Plugin::Defect> left_out_of_build(const fs::path& marker) {
  std::string lack;
  if (!std::getline(std::ifstream(marker), lack) && !fs::exists(marker)) return std::nullopt;
  return Plugin::Defect{Status::skipped, "not built, because the build had no " +
                                             (lack.empty() ? "CUDA toolkit" : lack)};
}

std::string first_sentence_of(const fs::path& source) {
  std::ifstream lines(source);
  std::string text;
  for (std::string line;
       std::getline(lines, line) && (line.starts_with("// ") || line.starts_with("# "));)
    text += line.substr(line.find(' '));
  return std::string(trimmed(text.substr(0, (text + ' ').find(". "))));
}

void add_parameters_written_in(const fs::path& folder, std::vector<Key>& keys) {
  if (keys.empty()) keys = device_keys(true);
  for (const fs::path& file : files_under(folder)) {
    if (fs::is_directory(file) || file.parent_path().filename() == "definition") continue;
    std::ifstream pieces(file);
    std::string before;
    for (std::string piece; std::getline(pieces, piece, '"'); before = piece) {
      const std::size_t call = before.rfind("Parameter::");
      if (call == std::string::npos || before.find(')', call) != std::string::npos) continue;
      keys.push_back({before.find("boolean", call) != std::string::npos
                          ? Parameter::boolean(piece, false, "")
                          : Parameter::choice(piece, "", {}, "")});
    }
  }
}

}  // namespace histofw
