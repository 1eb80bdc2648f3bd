#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "experiment/catalog.hpp"

namespace histofw {

// Describes the built-in plugins, then those in `extra_paths` and HISTOFW_PLUGIN_PATH. A path is a
// library, or a folder with libraries in it or one level down. A worker does the loading, and each
// library that fails is reported on standard error.
Catalog discover_plugins(const std::vector<std::string>& extra_paths);

}  // namespace histofw
