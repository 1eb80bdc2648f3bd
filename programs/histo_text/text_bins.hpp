// The assignment's 68 bins, folded from the counts of the printable ASCII characters.
#pragma once

#include <array>
#include <cstdint>
#include <string>

namespace histofw {

inline constexpr char first_printable = ' ';
inline constexpr char last_printable = '~';

using PrintableCounts = std::array<std::uint64_t, last_printable - first_printable + 1>;

// 67 lines of "<character>:<count>" in ASCII order, capitals counted as small letters, and then
// one that '$' and '*' share.
inline std::string format_text_bins(const PrintableCounts& counts) {
  const auto count = [&](int character) { return counts.at(character - first_printable); };
  std::string lines;
  for (char character = first_printable; character <= last_printable; ++character) {
    if ((character >= 'A' && character <= 'Z') || character == '$' || character == '*') continue;
    const bool is_letter = character >= 'a' && character <= 'z';
    const std::uint64_t capitals = is_letter ? count(character - 'a' + 'A') : 0;
    lines += std::string{character, ':'} + std::to_string(count(character) + capitals) + '\n';
  }
  return lines + "$*:" + std::to_string(count('$') + count('*')) + '\n';
}

}  // namespace histofw
