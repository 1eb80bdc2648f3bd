// A judge or a worker names its phase in memory that the front process can read even after a crash.
#pragma once

#include <cstdint>

namespace histofw {

enum class Phase : std::uint8_t {
  start_up,
  loading,
  // Of a judge.
  problem_setup,
  starting_cuda,
  measuring_limit,
  making_input,
  reference,
  measuring_allowance,  // in a child, which has a time limit of its own
  check,
  own_check,  // the problem's own code judges an answer
  waiting,    // for the worker
  // Of a worker.
  initialize,
  solve_prepare,
  prepare,
  first_call,
  run,
  finalize,
  release,
  destructor,
};

// As it reads after "in".
const char* phase_name(Phase phase);

void attach_phase_page(int descriptor);
// Does nothing until a page is attached.
void announce_phase(Phase phase);

}  // namespace histofw
