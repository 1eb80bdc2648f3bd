#include "compiler/toolchain.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/program_options/parsers.hpp>
#include <cstdlib>
#include <fstream>
#include <regex>
#include <sstream>
#include <tuple>

#include "support/build_info.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/kept_process.hpp"
#include "support/output_file.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

// A toolchain that scripts/build fetched goes before the usual one, which it found unfit.
Toolchain find_cpp_compiler(const Recipe& recipe) {
  Words command = recipe.compiler.empty() ? command_in("CXX")
                                          : boost::program_options::split_unix(recipe.compiler);
  // One missing compiler should not end a sweep over several.
  if (!recipe.compiler.empty() && !find_program(command.at(0)) && !fs::exists(command.at(0)))
    return {.absence = fmt::format("the compiler {} is not installed", in_quotes(command.at(0)))};
  const std::string own = build_info.compiler_path;
  const bool prefers_own = recipe.is_portable || own.find("/.toolchain") != std::string::npos;
  for (const std::string& name : Words{prefers_own ? own : "g++", "g++", own}) {
    if (const auto found = find_program(name); found && command.empty()) command = {*found};
  }
  if (command.empty()) return {.absence = "there is no g++: install it, or set CXX"};
  Toolchain toolchain = examine_compiler(command, "");
  toolchain.identity += cpu_model() + cpu_features();
  // A reference should give the same answer on every machine.
  if (recipe.is_problem) toolchain.target_flags = {"-ffp-contract=off"};
  if (!recipe.is_problem && !recipe.is_portable) toolchain.target_flags = {"-march=native"};
  return toolchain;
}

Words cpp_flags(const Recipe& recipe, const Toolchain& toolchain) {
  Words flags = boost::program_options::split_unix(
      "-std=c++20 -O3 -shared -fPIC -fopenmp -fdiagnostics-color=never "
      "-Wl,--no-undefined,-Bsymbolic");
  for (const Words& more : {toolchain.target_flags, user_flags(recipe)})
    flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

}  // namespace

bool Recipe::is_cuda() const { return same_name(source.extension().string(), ".cu"); }

bool Recipe::is_python() const {
  return is_python_name(source) || source.filename() == task_file_name;
}

bool Recipe::operator<(const Recipe& other) const {
  const auto all_of = [](const Recipe& it) {
    return std::tie(it.source, it.defines, it.flags, it.architecture, it.is_problem, it.is_shipped,
                    it.is_portable, it.compiler, it.entry);
  };
  return all_of(*this) < all_of(other);
}

const Language& cpp_language() {
  static constexpr Language language{".cpp", find_cpp_compiler, cpp_flags,
                                     [](const Words& flags, const Workplace&) { return flags; }};
  return language;
}

const Language& language_of(const Recipe& recipe) {
  return recipe.is_cuda() ? cuda_language() : cpp_language();
}

Toolchain toolchain_for(const Recipe& recipe) {
  Toolchain toolchain = language_of(recipe).find_toolchain(recipe);
  Words& paths = toolchain.path_flags;
  paths.push_back("-I" + (installation_root() / "include").string());
  if (recipe.is_shipped) {
    paths.insert(paths.end(), {"-I" + (shared_files() / "library/include").string(),
                               "-L" + (installation_root() / "lib").string()});
  }
  return toolchain;
}

// The C locale keeps the messages in the words that diagnostics.cpp knows.
Words command_for(const Recipe& recipe, const Toolchain& toolchain, const Workplace& place) {
  const Language& language = language_of(recipe);
  OutputFile(place.file(language.ending)).write(wrapper_of(recipe));
  Words flags = toolchain.path_flags;
  std::ranges::copy(language.flags(recipe, toolchain), std::back_inserter(flags));
  flags = language.protect(flags, place);
  // The wrapper is the last source, so that its rule is the one kept, and libraries follow it.
  const auto libraries = std::ranges::stable_partition(flags, is_source_name);
  flags.insert(libraries.begin(), {place.word(language.ending), "-MD", "-MF", place.word(".d"),
                                   "-o", place.word(".so")});
  Words command = {"env", (place.is_current ? "--chdir=" : "TMPDIR=") + place.folder.string(),
                   "LC_ALL=C"};
  for (const Words& more : {toolchain.command, flags})
    command.insert(command.end(), more.begin(), more.end());
  return command;
}

Words command_in(const char* variable) {
  const char* named = std::getenv(variable);
  return boost::program_options::split_unix(named ? named : "");
}

Toolchain examine_compiler(Words command, std::string_view version_mark) {
  Toolchain toolchain{command};
  command.emplace_back("--version");
  const ProgramResult banner = run_programs({command}, 60).front();
  if (banner.exit_code != 0) {
    throw UsageError(fmt::format("cannot run the compiler {}: {}", in_quotes(command.front()),
                                 printable(trimmed(banner.output))));
  }
  std::istringstream lines(banner.output);
  while (std::getline(lines, toolchain.version) &&
         toolchain.version.find(version_mark) == std::string::npos) {
  }
  toolchain.identity = fmt::format("{}{}\n", banner.output, fmt::join(command, " "));
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "NVCC_CCBIN",
                           "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS"}) {
    if (const char* value = std::getenv(name))
      toolchain.identity += fmt::format("{}={}\n", name, value);
  }
  return toolchain;
}

Words user_flags(const Recipe& recipe) {
  Words words;
  try {
    words = boost::program_options::split_unix(recipe.flags);
  } catch (const std::exception&) {
    throw UsageError("compilerFlags has a stray backslash: " + in_quotes(recipe.flags));
  }
  Words flags;
  for (std::size_t at = 0; at < words.size(); ++at) {
    std::string word = words[at];
    if ((word == "-I" || word == "-L" || word == "-D") && at + 1 < words.size())
      word += words[++at];
    const std::string option = word.starts_with("-I") || word.starts_with("-L") ? word.substr(0, 2)
                               : word.starts_with("@")                          ? "@"
                                                                                : "";
    std::error_code absent;
    for (const fs::path& folder : {recipe.source.parent_path(), fs::current_path()}) {
      const fs::path path = folder / word.substr(option.size());
      if (!fs::exists(path, absent) || (option.empty() && !fs::is_regular_file(path, absent)))
        continue;
      word = option + path.lexically_normal().string();
      if (option == "-L") flags.insert(flags.end(), {"-Xlinker", "-rpath=" + word.substr(2)});
      break;
    }
    flags.push_back(word);
  }
  return flags;
}

// Tensara calls the function `solution`. A lookup of ::solve still finds one of the source's first.
static std::string alias_for_solve(const std::filesystem::path& source) {
  static const std::regex definition(R"(\bvoid\s+solution\s*\()");
  static const std::regex own_entry(R"(\b(solve\s*\(|HISTOFW_PLUGIN))");
  bool has_definition = false;
  std::ifstream file(source);
  for (std::string line; std::getline(file, line);) {
    line.resize(std::min<std::size_t>(line.size(), 1000));  // std::regex recurses for each letter
    if (line.find("sol") == std::string::npos && line.find("HISTOFW") == std::string::npos)
      continue;
    if (std::regex_search(line, own_entry)) return "";
    has_definition = has_definition || std::regex_search(line, definition);
  }
  if (!has_definition) return "";
  return fmt::format(
      "#line 1 \"{}\"\nnamespace histofw_alias {{ constexpr auto solve = ::solution; }}\n"
      "using namespace histofw_alias;\n",
      entry_point_name);
}

std::string wrapper_of(const Recipe& recipe) {
  const std::string path = recipe.source;
  const bool has_quote = path.find('"') != std::string::npos;
  if (path.find_first_of(has_quote ? "\r\n>" : "\r\n") != std::string::npos) {
    throw UsageError(
        fmt::format("a compiler cannot include {}, which has {} in its name; rename it",
                    in_quotes(path), has_quote ? "a double quote" : "a line end"));
  }
  std::string include = has_quote ? "#include <" + path + ">\n" : "#include \"" + path + "\"\n";
  if (recipe.is_problem) return include;
  std::string text = "#include <histofw/detail/solution.hpp>\n";
  for (const auto& [name, value] : recipe.defines)
    text += fmt::format("#line 1 \"{0}{1}>\"\n#define {1} {2}\n", macro_place, name,
                        format_value(value));
  return text + include + alias_for_solve(recipe.source) +
         fmt::format("#ifndef HISTOFW_PLUGIN\n#line 1 \"{}\"\nHISTOFW_SOLUTION(\"\")\n#endif\n",
                     entry_point_name);
}

}  // namespace histofw
