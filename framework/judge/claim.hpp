// What a worker says that a case takes, and what an honest solution may lose in a judged pass.
#pragma once

#include <cstdint>
#include <optional>

#include "judge/run_times.hpp"

namespace histofw {

// The medians of a case's samples.
struct Claim {
  double kernel_ms = 0;
  // Set if the judge's clock also covers prepare and finalize.
  std::optional<double> total_ms;
  // What a kernel may lose on new values for being no repeat of the run before. Empty where the
  // judge's clock shows that by itself.
  std::optional<double> first_run_ms = {};
  double cold_host_ms = 0;  // what the host's code loses by starting after a freeze
};

struct ClaimSetting {
  bool is_on_gpu = false;
  bool is_python = false;
  bool is_cold = false;                 // the cache is emptied before each run
  std::optional<double> total_ms = {};  // as in Claim
  double finalize_ms = 0;
  double handover_ms = 0;
  std::uint64_t cached_bytes = 0;  // of the arrays, that fit into the host's caches
  std::uint64_t output_bytes = 0;
};

Claim claim_of(const RunTimes& runs, const ClaimSetting& setting);

}  // namespace histofw
