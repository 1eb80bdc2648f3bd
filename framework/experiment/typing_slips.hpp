// Slips that YAML reads as something else, so that its own message would mislead, or there is none.
#pragma once

#include <optional>
#include <string>

namespace histofw {

struct TypingSlip {
  int line;  // from 1
  std::string cause;
};

std::optional<TypingSlip> find_typing_slip(const std::string& yaml);

}  // namespace histofw
