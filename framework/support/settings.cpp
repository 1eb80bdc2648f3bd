#include "support/settings.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace histofw {

std::string format_value(const Value& value) {
  constexpr std::int64_t mebi = 1 << 20;
  constexpr std::int64_t gibi = 1 << 30;
  if (const auto* whole = std::get_if<std::int64_t>(&value); whole && *whole >= 4 * mebi) {
    if (*whole % gibi == 0) return fmt::format("{}G", *whole / gibi);
    if (*whole % mebi == 0) return fmt::format("{}M", *whole / mebi);
  }
  return std::visit([](const auto& held) { return fmt::format("{}", held); }, value);
}

std::string format_settings(const Settings& settings) {
  std::string text;
  for (const auto& [name, value] : settings) {
    text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, format_value(value));
  }
  return text;
}

bool is_written_as(const Value& value, std::string_view text) {
  if (const auto* flag = std::get_if<bool>(&value)) return parse_boolean(text) == *flag;
  if (const auto* whole = std::get_if<std::int64_t>(&value)) return parse_whole(text) == *whole;
  if (const auto* real = std::get_if<double>(&value)) return parse_seconds(text) == *real;
  return same_name(std::get<std::string>(value), text);
}

}  // namespace histofw
