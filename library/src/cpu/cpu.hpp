// The CPU side, as the public functions and the Python package call it.
#pragma once

#include "../problem.hpp"

namespace histofw::hist::cpu {

// No threads is all the cores that the process may use.
void count(const Problem& problem, uint64_t* counts, int threads);
void sum(const Problem& problem, double* sums, int threads);
void average(const Problem& problem, double* means, int threads);
void keep_extremes(const Problem& problem, double* extremes, int threads);
// Of the first row.
Extremes find_extremes(const View& samples, uint64_t length, int threads);

}  // namespace histofw::hist::cpu
