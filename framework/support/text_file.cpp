#include "support/text_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "support/errors.hpp"
#include "support/file.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {

TextFile::TextFile(const std::filesystem::path& path, std::string name)
    : name_(std::move(name)), text_(File::open_to_read(path).read_all(available_memory())) {
  if (text_.starts_with("\xEF\xBB\xBF")) position_ = 3;
  if (std::string_view(text_).substr(0, 4096).find('\0') != std::string_view::npos) {
    fail_at(1, "this is UTF-16 or binary data; save it as UTF-8 text");
  }
}

std::optional<std::string_view> TextFile::next_line() {
  while (position_ < text_.size()) {
    const std::string_view rest = std::string_view(text_).substr(position_);
    const auto* end = std::find_if(rest.begin(), rest.end(),
                                   [](char letter) { return letter == '\n' || letter == '\r'; });
    const std::string_view line(rest.begin(), end);
    position_ += line.size() + (rest.substr(line.size()).starts_with("\r\n") ? 2 : 1);
    ++line_number_;
    if (const std::string_view content = trimmed(line); !content.empty()) return content;
  }
  return std::nullopt;
}

void TextFile::fail_at(std::size_t line, std::string_view message) const {
  throw UsageError(
      fmt::format("{}:{}: {}", printable(name_), std::max<std::size_t>(line, 1), message));
}

}  // namespace histofw
