// A setting that a flag or an experiment file can give, and how its text is read.
#pragma once

#include <histofw/parameters.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace histofw {

struct Key {
  // The kind of input that the key makes sense for.
  enum class Source { any, file, generate };

  Parameter parameter;
  Source source = Source::any;
  bool is_duration = false;

  const std::string& name() const { return parameter.name; }
  bool is_boolean() const { return std::holds_alternative<bool>(parameter.default_value); }

  // Throws UsageError, naming the key and what it takes.
  Value parse(std::string_view text) const;
  // Such as "1 to 1024" or "cold|hot".
  std::string accepted_values() const;
};

// Whatever the letter case; null if there is none.
const Key* find_key(const std::vector<Key>& keys, std::string_view name);
std::vector<std::string> key_names(const std::vector<Key>& keys);

}  // namespace histofw
