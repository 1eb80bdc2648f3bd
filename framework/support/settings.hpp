// Named values: a case's parameters, its input, or facts about a machine.
#pragma once

#include <histofw/parameters.hpp>

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace histofw {

using Settings = std::map<std::string, Value, std::less<>>;

// As a flag would take it.
std::string format_value(const Value& value);
// "name=value name=value"
std::string format_settings(const Settings& settings);
// Whether `text` is one way to write `value`, as 1k is for 1024.
bool is_written_as(const Value& value, std::string_view text);

}  // namespace histofw
