#include "worker/solve_driver.hpp"

#include <fmt/format.h>

#include <sstream>

#include "worker/call_values.hpp"

namespace histofw {

using detail::Outcome;

SolveDriver::SolveDriver(const detail::SolutionEntry& solution, const detail::PrepareEntry* once,
                         Calling calling, const MappedInput& its_input, bool is_on_gpu)
    : ArrayDriver(its_input, is_on_gpu),
      solution_(solution),
      once_(once),
      calling_(std::move(calling)) {}

SolveDriver::~SolveDriver() {
  if (is_set_up_) call(solution_.teardown, {});
}

Outcome SolveDriver::call(void (*function)(void* const*),
                          const std::vector<void*>& addresses) const {
  try {
    function(addresses.data());
  } catch (const Unsupported& reason) {
    return {Outcome::Kind::unsupported, reason.what()};
  } catch (const std::exception& error) {
    return {Outcome::Kind::failed, error.what()};
  } catch (...) {
    return {Outcome::Kind::failed, "an exception that is no std::exception"};
  }
  const char* error = solution_.take_cuda_error();
  if (!error) return {};
  const std::string_view name = error;
  return {Outcome::Kind::failed,
          fmt::format("a CUDA call or launch failed with {}; {}", name,
                      name == "cudaErrorInvalidConfiguration" || name == "cudaErrorInvalidValue"
                          ? "is a grid empty, or a grid or a block too large?"
                          : "if that is handled, clear it with cudaGetLastError()")};
}

Outcome SolveDriver::initialize(const Parameters&, Context& context) {
  place_arrays(context);
  std::vector<void*> setup_addresses;
  try {
    solve_addresses_ = addresses_for("solve", calling_.solve, [](std::size_t) { return true; });
    setup_addresses =
        addresses_for("solve_setup", calling_.setup, [](std::size_t) { return false; });
    prepare_addresses_ = addresses_for("solve_prepare", calling_.prepare,
                                       [&](std::size_t slot) { return layout.is_constant(slot); });
  } catch (const Unsupported& reason) {
    return {Outcome::Kind::unsupported, reason.what()};
  }
  Outcome outcome = call(solution_.setup, setup_addresses);
  is_set_up_ = outcome.kind == Outcome::Kind::done;
  return outcome;
}

std::vector<void*> SolveDriver::addresses_for(
    const char* function, const std::string& codes,
    const std::function<bool(std::size_t slot)>& takes_array) {
  std::istringstream words(codes);
  std::vector<void*> addresses;
  for (std::size_t at = 0; at < layout.arguments.size(); ++at) {
    const ArrayLayout::Argument& argument =
        layout.arguments.at(calling_.sources.empty() ? at : calling_.sources.at(at));
    if (argument.slot && !takes_array(*argument.slot)) continue;
    std::string code;
    words >> code;
    auto value = converted_value(argument.bytes, argument.type_code, code);
    if (!value) {
      throw Unsupported(
          fmt::format("parameter {} of {} has a type that cannot hold this case's value",
                      addresses.size() + 1, function));
    }
    addresses.push_back(argument.slot ? static_cast<void*>(&pointers.at(*argument.slot))
                                      : values_.emplace_back(std::move(*value)).data());
  }
  addresses.push_back(static_cast<void*>(&stream));
  return addresses;
}

Outcome SolveDriver::prepare_once() { return call(once_->prepare, prepare_addresses_); }

Outcome SolveDriver::run(Context&) { return call(solution_.solve, solve_addresses_); }

}  // namespace histofw
