// Strict YAML: what yaml-cpp would let pass unnoticed is an error here.
#pragma once

#include <filesystem>
#include <string>

#include "experiment/node.hpp"

namespace histofw {

// `source` names the text in messages; empty for the command line. Throws UsageError.
NodePtr parse_yaml(const std::string& text, const std::string& source);
NodePtr read_yaml_file(const std::filesystem::path& path);

}  // namespace histofw
