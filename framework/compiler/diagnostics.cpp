#include "compiler/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <sstream>
#include <utility>

#include "support/file_format.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

std::vector<std::string> lines_of(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

bool has(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

// Both compilers quote the source in indented lines, and those may say "error" too.
bool is_error(const std::string& line) {
  return !line.starts_with(' ') &&
         (has(line, "error:") || has(line, "error #") || has(line, " error  ") ||
          has(line, "fatal  ") || has(line, "undefined reference") || has(line, "cannot find -l"));
}

std::string relative_to_here(std::string text) {
  const std::string here = std::filesystem::current_path().string() + "/";
  for (std::size_t at = 0; here != "//" && (at = text.find(here, at)) != std::string::npos;)
    text.erase(at, here.size());
  return text;
}

}  // namespace

std::optional<std::string> plain_text_fault(const std::string& name, std::string_view text) {
  const std::string_view head = text.substr(0, file_head_bytes);
  const bool is_wide = head.starts_with("\xff\xfe") || head.starts_with("\xfe\xff");
  const auto format = looks_like_text(head) ? std::nullopt : format_of(head);
  if (!is_wide && !format) return std::nullopt;
  return fmt::format("{} is {}; save it as plain UTF-8 text", printable(name),
                     is_wide ? "in UTF-16" : format->name);
}

CompileFault first_fault(const std::string& output, const Recipe& recipe) {
  using Kind = CompileFault::Kind;
  constexpr std::size_t longest = 600;
  const std::vector<std::string> lines = lines_of(output);
  const auto first = std::ranges::find_if(lines, is_error);
  if (first == lines.end())
    return {Kind::error, "the compiler failed: " + output.substr(0, longest)};
  const std::string source = recipe.source.string();
  const std::string folder = recipe.source.parent_path().string() + "/";
  const bool is_in_own_file = first->starts_with(folder) && !has(*first, "/include/histofw/");
  if (!is_in_own_file && has(*first, "solve") && has(output, entry_point_name))
    return {Kind::no_solve, ""};
  if (first->starts_with(entry_point_name) || has(*first, "make_solution_label"))
    return {Kind::no_solve, ""};

  std::string message = first->substr(0, longest);
  if (has(*first, "undefined reference to `")) {
    message = first->substr(first->find("undefined reference"), longest);
    const std::size_t start = message.find('`') + 1;
    return {Kind::undefined_symbol, message, message.substr(start, message.rfind('\'') - start)};
  }
  for (auto quoted = first + 1;
       quoted != lines.end() && quoted <= first + 2 && quoted->starts_with(' '); ++quoted) {
    message += "\n" + quoted->substr(0, longest);
  }
  // An error inside a library's header: the line that led there is named just before it or after.
  const auto names_source = [&](const std::string& line) { return has(line, source); };
  if (!is_in_own_file) {
    const auto before = std::find_if(std::make_reverse_iterator(first), lines.rend(), names_source);
    const auto after = std::find_if(first, lines.end(), names_source);
    if (before != lines.rend() || after != lines.end()) {
      message = std::string(trimmed(before != lines.rend() ? *before : *after)).substr(0, longest) +
                "\n" + message;
    }
  }
  if (!recipe.is_cuda() && (has(*first, "__global__") || has(*first, "__device__")))
    message += "\nA file with CUDA in it needs the ending .cu.";
  // A library's own assertion is a mistake in its use, and no restriction that the user states.
  const bool is_assertion = is_in_own_file && (has(*first, "static assertion failed") ||
                                               has(*first, "static_assert failed"));
  constexpr std::string_view severity = "error: ";
  if (is_assertion)
    message = boost::algorithm::erase_first_copy(first->substr(0, longest), severity);
  return {is_assertion ? Kind::static_assertion : Kind::error, relative_to_here(message)};
}

std::optional<CompileFault> overridden_define(const std::string& output, const Recipe& recipe) {
  for (const std::string& line : lines_of(output)) {
    for (const auto& [name, value] : recipe.defines) {
      if (!has(line, "redefined") ||
          (!has(line, '"' + name + '"') && !has(line, '\'' + name + '\'')))
        continue;
      if (line.starts_with(macro_place))
        return CompileFault{CompileFault::Kind::error,
                            name + " is set both as a define and in compilerFlags"};
      return CompileFault{
          CompileFault::Kind::error,
          fmt::format("{0}: the source defines {1} itself; put that between #ifndef {1} and #endif",
                      relative_to_here(line.substr(0, line.find(": "))), name)};
    }
  }
  return std::nullopt;
}

std::vector<KernelUsage> kernel_usage(const std::string& output) {
  std::vector<KernelUsage> kernels;
  std::string entry;
  bool is_about_entry = false;
  const auto number_before = [](const std::string& line, std::string_view unit) {
    const std::size_t end = line.find(unit);
    return end == std::string::npos
               ? 0
               : std::strtoull(&line[line.rfind(' ', end - 1) + 1], nullptr, 10);
  };
  for (const std::string& line : lines_of(output)) {
    if (has(line, "Compiling entry function '")) {
      const std::size_t start = line.find('\'') + 1;
      entry = line.substr(start, line.find('\'', start) - start);
      kernels.push_back({entry.starts_with("_Z") ? demangled(entry) : entry});
    } else if (has(line, "Function properties for ")) {
      is_about_entry = !kernels.empty() && line.ends_with(entry);
    } else if (is_about_entry && has(line, "bytes spill stores")) {
      kernels.back().spill_bytes = number_before(line, " bytes spill stores");
      kernels.back().stack_bytes = number_before(line, " bytes stack frame");
    } else if (!kernels.empty() && line.starts_with("ptxas") && has(line, ": Used ")) {
      kernels.back().registers = number_before(line, " registers");
      kernels.back().shared_bytes = number_before(line, " bytes smem");
    }
  }
  return kernels;
}

std::vector<std::filesystem::path> files_of_rule(const std::string& rule) {
  std::vector<std::filesystem::path> files;
  std::string word;
  for (std::size_t at = std::min(rule.find(": "), rule.size()) + 1; at < rule.size(); ++at) {
    const char letter = rule[at];
    const char next = rule[at + 1];
    if ((letter == '\\' && (next == ' ' || next == '#')) || (letter == '$' && next == '$')) {
      word += rule[++at];
    } else if (letter != ' ' && letter != '\n' && !(letter == '\\' && next == '\n')) {
      word += letter;
    } else if (!word.empty()) {
      files.emplace_back(std::exchange(word, {}));
    }
  }
  if (!word.empty()) files.emplace_back(word);
  return files;
}

}  // namespace histofw
