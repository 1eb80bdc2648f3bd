#pragma once

#include <algorithm>
#include <cfenv>
#include <span>

#include "../rule.hpp"

namespace histofw::hist::cpu {

// Reading a small f16 goes through a subnormal float, which is taken for 0 in a program that was
// linked with -ffast-math or has turned on flushing. While this lives it is not, on this thread and
// on those that it starts.
class KeepSubnormals {
 public:
  explicit KeepSubnormals(std::span<const Rule> rules)
      : is_needed_(std::ranges::count(rules, Type::f16, &Rule::type) > 0) {
    if (!is_needed_) return;
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  KeepSubnormals(const KeepSubnormals&) = delete;
  KeepSubnormals& operator=(const KeepSubnormals&) = delete;
  ~KeepSubnormals() {
    if (is_needed_) std::fesetenv(&before_);
  }

 private:
  bool is_needed_;
  std::fenv_t before_{};
};

}  // namespace histofw::hist::cpu
