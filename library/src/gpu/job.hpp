// What every kernel takes, and where the host finds the kernels.
#pragma once

#include "../fixed_point.hpp"
#include "plan.hpp"

namespace histofw::hist::gpu {

struct Job {
  Plan plan;
  uint32_t length;  // of a row
  uint32_t rows;
  uint32_t bins;           // that a sample of a row can reach
  uint32_t result_stride;  // from one row's bins to the next one's
  uint64_t sample_stride;  // likewise
  void* result;            // counts or sums
  bool is_narrow;          // counts have 32 bits
  bool is_cooperative;
  bool has_pairs;
  bool add;
  bool replaces_result;    // which is not zeroed then
  uint32_t words_to_zero;  // by this launch
  void* to_zero;           // aligned to 16 bytes
  Rule rules[2];
  Pointer weights;
  // Where the plan joins rows, the fields above describe a group of them.
  uint32_t row_length;
  uint32_t all_length;
  uint32_t all_bins;
  void* scratch;
  uint32_t* scales;
  FixedSum* fixed_sums;
  uint64_t* largest;  // if not null, is raised to the greatest widened sample
};

using Kernel = void (*)(Job);

Kernel table_kernel(const Plan& plan);
Kernel row_kernel(const Plan& plan);
Kernel sparse_kernel(const Plan& plan);
Kernel weight_kernel(const Plan& plan);
Kernel fixed_sums_to_doubles_kernel();
Kernel extremes_kernel();
Kernel edges_kernel();

}  // namespace histofw::hist::gpu
