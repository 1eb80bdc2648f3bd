// The CPU side, as the public functions and the Python package call it.
#pragma once

#include "../rule.hpp"

namespace histofw::hist::cpu {

// No threads is all the cores that the process may use.
void count(const Problem& problem, uint64_t* counts, int threads);
void sum(const Problem& problem, double* sums, int threads);
Extremes find_extremes(Pointer samples, uint64_t length, int threads);

}  // namespace histofw::hist::cpu
