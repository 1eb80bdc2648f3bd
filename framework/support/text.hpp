// Numbers and names as people write and read them. Nothing here depends on the locale.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace histofw {

// Decimal, with an optional k, M, G or T in either case. Empty on overflow too.
std::optional<std::int64_t> parse_whole(std::string_view text);
// Finite numbers only.
std::optional<double> parse_real(std::string_view text);
// A number with ms, s, m, min or h; a bare number is seconds.
std::optional<double> parse_seconds(std::string_view text);
std::optional<bool> parse_boolean(std::string_view text);

std::string_view trimmed(std::string_view text);
std::string first_line_of(const std::string& text);
std::string lower_cased(std::string_view text);
bool same_name(std::string_view left, std::string_view right);

// Control characters and invalid UTF-8 become escapes, so the text stays on one line.
std::string printable(std::string_view text);
// Printable, cut to a readable length and put in single quotes.
std::string in_quotes(std::string_view text);
// In characters, not bytes.
std::size_t width_of(std::string_view text);
std::string padded(const std::string& text, std::size_t width, bool to_the_right);
// Breaks longer lines at spaces, and indents what follows a break. A longer word stays whole.
std::string word_wrapped(const std::string& text, std::size_t width, std::size_t indent = 0);
// One word for a POSIX shell.
std::string shell_word(std::string_view text);
// Each with a space before it, to follow a command.
std::string shell_words(const std::vector<std::string>& words);

// A type or a function, as C++ writes it.
std::string demangled(const std::string& symbol);
// Whether it ends as a C++, CUDA or Python source file does.
bool is_source_name(const std::string& name);
bool is_python_name(const std::string& name);
// Whether it is a source, or the file that states a problem of GPU MODE.
inline constexpr const char* task_file_name = "task.yml";
bool is_problem_name(const std::string& name);
// A Python file's manifest stands where a compiled source has its library.
inline constexpr const char* python_library_ending = ".manifest";
bool is_python_library(const std::string& name);

// The candidate that `name` is a likely misspelling of.
std::optional<std::string> near_name(std::string_view name,
                                     const std::vector<std::string>& candidates);
// "; did you mean 'x'?" for a likely misspelling, or else a list of the candidates.
std::string suggestion(std::string_view name, const std::vector<std::string>& candidates);

// Four significant digits or more, never with an exponent.
std::string format_figure(double value);
std::string format_bytes(std::uint64_t bytes);
std::string format_duration(double seconds);

}  // namespace histofw
