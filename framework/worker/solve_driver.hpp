// Runs a plain `solve` that was compiled into a library.
#pragma once

#include <histofw/detail/solution.hpp>

#include <deque>
#include <vector>

#include "worker/array_driver.hpp"

namespace histofw {

class SolveDriver final : public ArrayDriver {
 public:
  // `once` is null if the solution has no solve_prepare.
  SolveDriver(const detail::SolutionEntry& solution, const detail::PrepareEntry* once,
              Calling calling, const MappedInput& its_input, bool is_on_gpu);
  ~SolveDriver() override;

  detail::Outcome initialize(const Parameters& parameters, Context& context) override;
  bool prepares_once() const override { return once_ != nullptr; }
  detail::Outcome prepare_once() override;
  detail::Outcome run(Context& context) override;

 private:
  // For a function with these type codes, of the arrays that it takes and of all values. Throws
  // Unsupported if a value does not fit its parameter.
  std::vector<void*> addresses_for(const char* function, const std::string& codes,
                                   const std::function<bool(std::size_t slot)>& takes_array);
  detail::Outcome call(void (*function)(void* const*), const std::vector<void*>& addresses) const;

  const detail::SolutionEntry& solution_;
  const detail::PrepareEntry* once_;
  Calling calling_;
  bool is_set_up_ = false;
  std::deque<std::vector<std::byte>> values_;
  std::vector<void*> solve_addresses_;
  std::vector<void*> prepare_addresses_;
};

}  // namespace histofw
