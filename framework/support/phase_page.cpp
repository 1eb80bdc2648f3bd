#include "support/phase_page.hpp"

#include <sys/mman.h>

#include <array>

namespace histofw {
namespace {

volatile Phase* phase_page = nullptr;

}  // namespace

const char* phase_name(Phase phase) {
  constexpr std::array names{"start-up",          "loading",
                             "its setup",         "starting CUDA",
                             "measuring a limit", "making the input",
                             "the reference",     "measuring the allowance",
                             "the check",         "the problem's check",
                             "waiting",           "initialize",
                             "solve_prepare",     "prepare",
                             "the first call",    "run",
                             "finalize",          "release",
                             "the destructor"};
  // A solution can write anything to the page.
  const auto index = static_cast<std::size_t>(phase);
  return index < names.size() ? names.at(index) : "an unknown phase";
}

void attach_phase_page(int descriptor) {
  void* page = mmap(nullptr, sizeof(Phase), PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  phase_page = page == MAP_FAILED ? nullptr : static_cast<Phase*>(page);
}

void announce_phase(Phase phase) {
  if (phase_page) *phase_page = phase;
}

}  // namespace histofw
