#include "support/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <boost/core/demangle.hpp>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

namespace histofw {
namespace {

char lower_case(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// Reads a number from the front of `text`, and leaves what follows it.
template <class Number>
std::optional<Number> take_number(std::string_view& text) {
  text = trimmed(text);
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc{}) return std::nullopt;
  text = trimmed(text.substr(static_cast<std::size_t>(end - text.data())));
  return number;
}

std::size_t edit_distance(std::string_view left, std::string_view right) {
  std::vector<std::size_t> row(right.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : left) {
    std::size_t diagonal = row[0]++;
    for (std::size_t column = 1; column < row.size(); ++column) {
      const std::size_t replace = diagonal + (lower_case(letter) != lower_case(right[column - 1]));
      diagonal =
          std::exchange(row[column], std::min({replace, row[column] + 1, row[column - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::int64_t> parse_whole(std::string_view text) {
  auto number = take_number<std::int64_t>(text);
  if (!number || text.empty()) return number;
  const std::size_t power = std::string_view("kmgt").find(lower_case(text.front()));
  if (text.size() > 1 || power == std::string_view::npos) return std::nullopt;
  if (__builtin_mul_overflow(*number, std::int64_t{1024} << (10 * power), &*number)) {
    return std::nullopt;
  }
  return number;
}

std::optional<double> parse_real(std::string_view text) {
  const auto number = take_number<double>(text);
  return number && text.empty() && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<double> parse_seconds(std::string_view text) {
  constexpr std::array<std::pair<std::string_view, double>, 6> units{
      {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}}};
  const auto number = take_number<double>(text);
  if (!number || !std::isfinite(*number)) return std::nullopt;
  for (const auto& [unit, seconds] : units) {
    if (same_name(text, unit)) return *number * seconds;
  }
  return std::nullopt;
}

std::optional<bool> parse_boolean(std::string_view text) {
  const auto is = [&](std::string_view word) { return same_name(trimmed(text), word); };
  if (is("true") || is("yes") || is("on") || is("1")) return true;
  if (is("false") || is("no") || is("off") || is("0")) return false;
  return std::nullopt;
}

std::string first_line_of(const std::string& text) { return text.substr(0, text.find('\n')); }

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const std::size_t first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return text.substr(text.size());
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_cased(std::string_view text) {
  std::string lowered(text);
  std::transform(lowered.begin(), lowered.end(), lowered.begin(), lower_case);
  return lowered;
}

bool same_name(std::string_view left, std::string_view right) {
  return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                    [](char a, char b) { return lower_case(a) == lower_case(b); });
}

std::string printable(std::string_view text) {
  const std::string escaped = fmt::format("{:?}", text);
  std::string plain;
  // fmt also wraps the text in quotes and escapes quotes and backslashes, which read better bare.
  for (std::size_t at = 1; at + 1 < escaped.size(); ++at) {
    if (escaped[at] == '\\' && (escaped[at + 1] == '"' || escaped[at + 1] == '\\')) ++at;
    plain += escaped[at];
  }
  return plain;
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 240;
  return fmt::format("'{}{}'", printable(text.substr(0, longest)),
                     text.size() > longest ? "..." : "");
}

std::string shell_word(std::string_view text) {
  constexpr std::string_view safe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=/.,:@%";
  if (!text.empty() && text.find_first_not_of(safe) == std::string_view::npos) {
    return std::string(text);
  }
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string(1, letter);
  return word + "'";
}

std::string shell_words(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += " " + shell_word(word);
  return text;
}

std::optional<std::string> near_name(std::string_view name,
                                     const std::vector<std::string>& candidates) {
  name = name.substr(0, 64);
  std::optional<std::string> nearest;
  std::size_t shortest = std::min(std::max<std::size_t>(2, name.size() / 3) + 1, name.size());
  for (const std::string& candidate : candidates) {
    const std::size_t distance = edit_distance(name, candidate);
    if (distance < shortest) {
      shortest = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

std::string suggestion(std::string_view name, const std::vector<std::string>& candidates) {
  if (const auto nearest = near_name(name, candidates)) {
    return fmt::format("; did you mean '{}'?", *nearest);
  }
  return candidates.empty() ? "" : fmt::format("; choose from {}", fmt::join(candidates, ", "));
}

std::string format_figure(double value) {
  if (value == 0) return "0";
  const int magnitude = static_cast<int>(std::floor(std::log10(std::abs(value))));
  return fmt::format("{:.{}f}", value, std::clamp(3 - magnitude, 0, 6));
}

std::size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string padded(const std::string& text, std::size_t width, bool to_the_right) {
  const std::string padding(width - std::min(width, width_of(text)), ' ');
  return to_the_right ? padding + text : text + padding;
}

std::string word_wrapped(const std::string& text, std::size_t width, std::size_t indent) {
  std::string lines;
  std::size_t column = 0;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = std::min(text.find_first_not_of(' ', at), text.size());
    const std::size_t end = std::min(text.find_first_of(" \n", start), text.size());
    const std::string_view word = std::string_view(text).substr(start, end - start);
    std::size_t spaces = start - at;
    if (column > indent && !word.empty() && column + spaces + width_of(word) > width) {
      lines += '\n';
      column = 0;
      spaces = indent;
    }
    lines.append(spaces, ' ').append(word);
    column += spaces + width_of(word);
    at = end;
    if (at == text.size() || text[at] != '\n') continue;
    lines += text[at++];
    column = 0;
  }
  return lines;
}

std::string demangled(const std::string& symbol) { return boost::core::demangle(symbol.c_str()); }

bool is_source_name(const std::string& name) {
  const std::string ending = lower_cased(name.substr(std::min(name.rfind('.'), name.size())));
  return ending == ".cu" || ending == ".cpp" || ending == ".cc" || ending == ".cxx" ||
         is_python_name(name);
}

bool is_python_name(const std::string& name) { return lower_cased(name).ends_with(".py"); }

bool is_problem_name(const std::string& name) {
  return is_source_name(name) || name.substr(name.rfind('/') + 1) == task_file_name;
}

bool is_python_library(const std::string& name) { return name.ends_with(python_library_ending); }

std::string format_bytes(std::uint64_t bytes) {
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  if (bytes < 1024) return fmt::format("{} bytes", bytes);
  std::size_t unit = 0;
  double amount = static_cast<double>(bytes) / 1024;
  for (; amount >= 1024; amount /= 1024) ++unit;
  return fmt::format("{:.4g} {}", amount, units.at(unit));
}

std::string format_duration(double seconds) {
  if (seconds < 10) return fmt::format("{:.2g} s", seconds);
  const auto whole = std::llround(seconds);
  if (whole < 120) return fmt::format("{} s", whole);
  if (whole < 7200) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace histofw
