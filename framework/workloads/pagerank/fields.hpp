// The columns of one line of a graph file.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

namespace histofw::pagerank {

// Fields are parted by blanks, or by one of , ; | with any blanks around it. What follows the first
// field holds for the whole line, so "1,000 2" is not mistaken for three numbers. A field may be in
// double quotes. # and % start a comment. Empty fields at the end do not count.
class Fields {
 public:
  explicit Fields(std::string_view line) {
    const char* at = line.data();
    const char* const end = at + line.size();
    const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    const auto is_mark = [](char letter) {
      return letter == ',' || letter == ';' || letter == '|';
    };
    char separator = 0;
    const auto ends_field = [&](char letter) {
      if (separator == 0) return is_blank(letter) || is_mark(letter);
      return separator == ' ' ? is_blank(letter) : letter == separator || letter == '#';
    };
    for (std::size_t index = 0; index < fields_.size(); ++index) {
      while (at < end && is_blank(*at)) ++at;
      if (at == end || *at == '#' || *at == '%') break;
      const bool is_quoted = *at == '"';
      const char* const first = at += is_quoted;
      // Reading the digits on the way spares large files a second pass over them.
      std::uint64_t number = 0;
      for (; at < end && *at >= '0' && *at <= '9'; ++at) number = 10 * number + (*at - '0');
      const char* const digits_end = at;
      while (at < end && (is_quoted ? *at != '"' : !ends_field(*at))) ++at;
      const char* last = at;
      while (last > digits_end && is_blank(last[-1])) --last;
      fields_[index] = {first, last, number,
                        last > first && last == digits_end && fits_64_bits({first, last})};
      if (last > first) count_ = index + 1;

      if (is_quoted && at < end) ++at;
      while (at < end && is_blank(*at)) ++at;
      if (at == end) break;
      if (separator == 0) separator = is_mark(*at) ? *at : ' ';
      if (*at == separator) ++at;
    }
  }

  std::size_t size() const { return count_; }
  bool empty() const { return count_ == 0; }
  // Empty past the last one.
  std::string_view operator[](std::size_t index) const {
    return index < count_ ? std::string_view(fields_[index].first, fields_[index].last) : "";
  }

  // Nothing unless the field is all digits and fits.
  std::optional<std::uint64_t> whole(std::size_t index) const {
    if (index >= count_ || !fields_[index].is_whole) return std::nullopt;
    return fields_[index].number;
  }

 private:
  static bool fits_64_bits(std::string_view digits) {
    constexpr std::string_view largest = "18446744073709551615";
    while (digits.size() > largest.size() && digits.front() == '0') digits.remove_prefix(1);
    return digits.size() < largest.size() || (digits.size() == largest.size() && digits <= largest);
  }

  struct Field {
    const char* first;
    const char* last;
    std::uint64_t number;
    bool is_whole;
  };

  std::array<Field, 6> fields_;  // later ones are never needed
  std::size_t count_ = 0;
};

}  // namespace histofw::pagerank
