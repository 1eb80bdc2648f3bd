#include "report/markdown.hpp"

#include <fmt/format.h>

#include <cctype>

#include "support/text.hpp"

namespace histofw {

std::string markdown_text(std::string_view text) {
  const std::string plain = printable(trimmed(text));
  const auto is_in_word = [&](std::size_t at) {
    return at < plain.size() && std::isalnum(static_cast<unsigned char>(plain[at])) != 0;
  };
  std::string escaped;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    const char letter = plain[at];
    if (letter == '<') {
      escaped += "&lt;";
      continue;
    }
    // An underscore inside a word, as in atomic_shm, starts no emphasis.
    const bool is_markup = letter == '_'
                               ? !is_in_word(at - 1) || !is_in_word(at + 1)
                               : std::string_view("\\`*[]|&~$#").find(letter) != std::string::npos;
    if (is_markup) escaped += '\\';
    escaped += letter;
  }
  return escaped;
}

std::string markdown_table(const Table& table) {
  std::string text =
      table.title.empty() ? "" : fmt::format("**{}**\n\n", markdown_text(table.title));
  std::string rule;
  for (const Table::Heading& heading : table.headings) {
    text += fmt::format("| {} ", markdown_text(heading.text));
    rule += heading.is_numeric ? "| ---: " : "| --- ";
  }
  text += "|\n" + rule + "|\n";
  for (const auto& row : table.rows) {
    for (const std::string& cell : row) text += "| " + markdown_text(cell) + ' ';
    text += "|\n";
  }
  return text;
}

}  // namespace histofw
