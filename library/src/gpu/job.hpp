// What every kernel takes, and where the host finds the kernels.
#pragma once

#include "../fixed_point.hpp"
#include "gpu.hpp"
#include "plan.hpp"

namespace histofw::hist::gpu {

// What a quicker way that may fail tells the launches after it.
struct Attempt {
  uint32_t has_failed;
  uint32_t scale;  // of guessed sums; 0 if they are not worth trying
};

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
  bool is_dense;  // if not, a sample's place follows from its row and its array's steps
  Content content;
  bool add;
  bool replaces_result;    // which is not zeroed then
  uint32_t words_to_zero;  // by this launch
  void* to_zero;           // aligned to 16 bytes
  uint32_t columns;
  uint32_t axis_count;
  View weights;
  const double* centers;
  // Where the plan joins rows, the fields above describe a group of them.
  uint32_t row_length;
  uint32_t all_length;
  uint32_t all_bins;
  void* scratch;
  uint32_t* scales;
  FixedSum* fixed_sums;
  uint64_t* largest;  // if not null, is raised to the greatest widened sample
  Edges edges;
  Attempt* attempt;
  const uint32_t* runs_if;  // if not null, the kernel does nothing while this is 0
  Rule rules[most_axes];
};

using Kernel = void (*)(Job);

Kernel table_kernel(const Plan& plan);
Kernel row_kernel(const Plan& plan);
Kernel column_kernel(const Plan& plan);
Kernel byte_table_kernel(const Plan& plan);
Kernel sparse_kernel(const Plan& plan);
Kernel sums_kernel(const Plan& plan);
Kernel fixed_sums_kernel(const Plan& plan);
Kernel extremes_kernel(const Plan& plan);
Kernel range_kernel();
Kernel edges_kernel();

}  // namespace histofw::hist::gpu
