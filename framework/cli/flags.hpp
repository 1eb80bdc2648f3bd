// Reading a command line against a list of flags.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace histofw {

using Arguments = std::vector<std::string>;

struct Flag {
  enum class Kind {
    bare,        // takes no value
    value,       // takes one, and may be given once
    repeatable,  // takes one each time
    boolean,     // takes the next word only if that is true or false
  };

  std::string name;
  Kind kind;
  std::string value_name;
  std::string help;
};

struct ParsedFlags {
  struct Given {
    std::string name;  // spelt as its Flag spells it, if there is one
    std::string value;
  };

  std::vector<Given> given;
  Arguments positional;

  bool has(std::string_view name) const { return get(name).has_value(); }
  std::optional<std::string> get(std::string_view name) const;
  std::vector<std::string> all(std::string_view name) const;
};

// Letter case does not matter, and nothing may be abbreviated. Where two flags share a name, the
// first counts. Throws UsageError, naming the nearest flag for an unknown one.
ParsedFlags parse_flags(const Arguments& arguments, const std::vector<Flag>& flags);

// The values of one flag, before the other flags are known.
std::vector<std::string> peek_flag(const Arguments& arguments, const std::string& name);

// One line of help for each flag.
std::string format_flags(const std::vector<Flag>& flags);

}  // namespace histofw
