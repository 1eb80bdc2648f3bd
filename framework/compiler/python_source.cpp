#include "compiler/python_source.hpp"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "results/record_json.hpp"
#include "support/checksum.hpp"
#include "support/errors.hpp"
#include "support/file.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

std::string text_of_source(const std::filesystem::path& file) {
  return File::open_to_read(file).read_all(64 << 20);
}

// Cut short, since std::regex recurses for each letter.
std::vector<std::string> short_lines(std::string text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  std::ranges::replace(text, '\r', '\n');
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line.substr(0, 500));
  return lines;
}

// The first part of each name.
std::set<std::string> imported_modules(const std::string& text) {
  static const std::regex statement(
      R"((?:^|[;:])\s*(?:from\s+(\w+)[\w.]*\s+import\b|import\s+([^;#]+)))");
  static const std::regex listed(R"((?:^|,)\s*(\w+))");
  std::set<std::string> modules;
  for (const std::string& line : short_lines(text)) {
    if (line.find("import") == std::string::npos || trimmed(line).starts_with('#')) continue;
    for (std::sregex_iterator one(line.begin(), line.end(), statement), end; one != end; ++one) {
      const std::string names = (*one)[1].str() + (*one)[2].str();
      for (std::sregex_iterator name(names.begin(), names.end(), listed); name != end; ++name)
        modules.insert((*name)[1]);
    }
  }
  return modules;
}

std::string annotated_arrays(const std::string& text) {
  static const std::regex annotation(
      R"(:\s*["']?(?:((?:torch\.)?Tensor)|((?:cp|cupy)\.ndarray)|(?:np|numpy|npt)\.(?:ndarray|NDArray|typing)|NDArray)\b)");
  const std::size_t start = text.find("def solve(");
  if (start == std::string::npos) return {};
  const std::string head =
      text.substr(start, std::min<std::size_t>(text.find(')', start) - start, 2000));
  std::smatch found;
  if (!std::regex_search(head, found, annotation)) return {};
  return found[1].matched ? "torch" : found[2].matched ? "cupy" : "numpy";
}

// Every scalar stays text.
nlohmann::json yaml_as_json(const YAML::Node& node, int depth = 0) {
  if (node.IsScalar()) return node.Scalar();
  nlohmann::json json;
  for (auto part = node.begin(); depth < 4 && part != node.end(); ++part) {
    (node.IsMap() ? json[part->first.Scalar()] : json.emplace_back()) =
        yaml_as_json(node.IsMap() ? part->second : *part, depth + 1);
  }
  return json;
}

nlohmann::json read_task(const std::filesystem::path& file) {
  try {
    return yaml_as_json(YAML::Load(text_of_source(file)));
  } catch (const YAML::Exception& error) {
    throw UsageError(
        fmt::format("{}:{}: {}", printable(file.string()), error.mark.line + 1, error.msg));
  }
}

}  // namespace

PythonTraits::PythonTraits(const std::filesystem::path& source) : files{source} {
  const bool is_task = !is_python_name(source);
  std::vector<std::filesystem::path> unread = {is_task ? source.parent_path() / "reference.py"
                                                       : source};
  if (is_task) packages = {"torch"};
  while (!unread.empty()) {
    const std::filesystem::path file = std::move(unread.back());
    unread.pop_back();
    files.insert(file);
    for (const std::string& module : imported_modules(text_of_source(file))) {
      const std::filesystem::path beside = source.parent_path() / (module + ".py");
      std::error_code absent;
      if (module == "torch" || module == "triton" || module == "cupy" || module == "numpy") {
        packages.insert(module);
      } else if (is_regular_file(beside, absent) && files.insert(beside).second) {
        unread.push_back(beside);
      }
    }
  }
  arrays = annotated_arrays(text_of_source(source));
  if (packages.contains("triton")) packages.insert("torch");
  for (const char* kind : {"torch", "cupy", "numpy"}) {
    if (arrays.empty() && packages.contains(kind)) arrays = kind;
  }
}

bool sets_constant(const std::filesystem::path& source, const std::string& name) {
  const std::regex assignment(R"(^(?:\(?\w[\w\s,]*[,=]\s*|\()?)" + name + R"(\b[\w\s,:.)]*=)");
  return std::ranges::any_of(short_lines(text_of_source(source)), [&](const std::string& line) {
    return std::regex_search(line, assignment);
  });
}

Compiled package_python(const Recipe& recipe, const std::filesystem::path& folder) {
  if (const auto fault = plain_text_fault(recipe.source.filename(), text_of_source(recipe.source)))
    return {CompileFault{CompileFault::Kind::error, *fault}};
  if (!recipe.flags.empty())
    return {CompileFault{CompileFault::Kind::error, "compilerFlags does not apply to Python"}};
  const PythonTraits traits(recipe.source);
  Compiled made;
  for (const std::filesystem::path& file : traits.files) made.checksum += checksum_of_file(file);
  made.checksum = checksum_of_text(made.checksum);
  const std::string manifest = json_line(
      {{"source", recipe.source.string()},
       {"checksum", made.checksum},
       {"entry", recipe.entry},
       {"defines", settings_to_json(recipe.defines)},
       {"packages", traits.packages},
       {"arrays", traits.arrays},
       {"task", is_python_name(recipe.source) ? nlohmann::json() : read_task(recipe.source)},
       // Sources often give their extensions the same name.
       {"extensions", (folder / ("extensions-" + checksum_of_text(recipe.source))).string()}});
  made.library = folder / (checksum_of_text(manifest) + python_library_ending);
  OutputFile(made.library).write(manifest);
  return made;
}

std::set<std::string> packages_of(const std::filesystem::path& manifest) {
  return nlohmann::json::parse(text_of_source(manifest))
      .at("packages")
      .get<std::set<std::string>>();
}

bool has_entry_point(const std::string& name, const std::string& text) {
  static const std::regex in_python(
      R"(^\s*(def\s+(solve|custom_kernel)|class\s+ModelNew)\b|^(solve|custom_kernel|ModelNew)\s*=)");
  static const std::regex in_cpp(R"(\b(solve|HISTOFW_PLUGIN|void\s+solution)\b)");
  const std::regex& entry = is_python_name(name) ? in_python : in_cpp;
  return std::ranges::any_of(
      short_lines(text), [&](const std::string& line) { return std::regex_search(line, entry); });
}

}  // namespace histofw
