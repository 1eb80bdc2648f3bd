#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace histofw {

// A UTF-8 text file, read line by line. It may have a BOM, and LF, CRLF or CR line ends.
class TextFile {
 public:
  // `name` is what messages call the file.
  TextFile(const std::filesystem::path& path, std::string name);

  // The next line that is not blank, trimmed. It stays valid as long as this object.
  std::optional<std::string_view> next_line();
  // Of the line that next_line gave last, from 1.
  std::size_t line_number() const { return line_number_; }
  // Whether that line ran into the end of the file without a line end.
  bool is_unterminated() const { return position_ > text_.size(); }
  std::size_t bytes() const { return text_.size(); }

  // Throws UsageError as "name:line: message".
  [[noreturn]] void fail(std::string_view message) const { fail_at(line_number_, message); }
  [[noreturn]] void fail_at(std::size_t line, std::string_view message) const;

 private:
  std::string name_;
  std::string text_;
  std::size_t position_ = 0;
  std::size_t line_number_ = 0;
};

}  // namespace histofw
