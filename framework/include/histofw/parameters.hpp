// What a plugin can be tuned by. Flags, help text and experiment keys all come from these.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

namespace histofw {

using Value = std::variant<bool, std::int64_t, double, std::string>;

// Make one with the four functions below. Ranges are inclusive, and `help` is one line.
struct Parameter {
  std::string name;
  std::string help;
  Value default_value;
  Value minimum;
  Value maximum;
  std::vector<std::string> choices;

  static Parameter integer(std::string name, std::int64_t default_value, std::int64_t minimum,
                           std::int64_t maximum, std::string help) {
    return {std::move(name), std::move(help), default_value, minimum, maximum, {}};
  }
  static Parameter real(std::string name, double default_value, double minimum, double maximum,
                        std::string help) {
    return {std::move(name), std::move(help), default_value, minimum, maximum, {}};
  }
  static Parameter boolean(std::string name, bool default_value, std::string help) {
    return {std::move(name), std::move(help), default_value, {}, {}, {}};
  }
  static Parameter choice(std::string name, std::string default_value,
                          std::vector<std::string> choices, std::string help) {
    return {std::move(name), std::move(help), std::move(default_value), {}, {}, std::move(choices)};
  }
};

// The values of one case. Every declared parameter is present and inside its range.
class Parameters {
 public:
  explicit Parameters(std::map<std::string, Value, std::less<>> values)
      : values_(std::move(values)) {}

  std::int64_t integer(std::string_view name) const { return get<std::int64_t>(name); }
  double real(std::string_view name) const { return get<double>(name); }
  bool boolean(std::string_view name) const { return get<bool>(name); }
  std::string choice(std::string_view name) const { return get<std::string>(name); }

 private:
  template <class T>
  T get(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end() || !std::holds_alternative<T>(found->second)) {
      throw std::logic_error("no parameter '" + std::string(name) +
                             "' of that type is declared; add it to HISTOFW_PLUGIN");
    }
    return std::get<T>(found->second);
  }

  std::map<std::string, Value, std::less<>> values_;
};

}  // namespace histofw
