#include "judge/claim.hpp"

#include <algorithm>

#include "results/statistics.hpp"

namespace histofw {
namespace {

constexpr double uncached_bytes_per_ms = 5e6;

bool is_timed_by_gpu_alone(const RunTimes& runs) {
  return runs.were_gated() && runs.events_cover_run();
}

// Python is slow after a freeze, and the gate leaves its launching out of the kernel's time. The
// worker's clock still shows a solution that is fast only on values that it has seen.
void allow_for_python(Claim& claim, const RunTimes& runs, const ClaimSetting& setting) {
  claim.cold_host_ms = 0.05;
  if (!setting.is_on_gpu) return;
  const double launch_ms = median_of(runs.calls());
  claim.cold_host_ms = std::min(0.2 + 2 * launch_ms, 0.5);
  claim.first_run_ms = (setting.is_cold ? 0 : 0.1) +
                       (is_timed_by_gpu_alone(runs) ? 0 : std::min(0.05 + launch_ms, 0.4));
}

}  // namespace

Claim claim_of(const RunTimes& runs, const ClaimSetting& setting) {
  Claim claim{median_of(runs.kernel()), setting.total_ms};
  if (setting.is_python) allow_for_python(claim, runs, setting);
  if (!claim.total_ms) return claim;
  if (setting.is_on_gpu) {
    // Copies and dozens of launches are slower after a freeze. The copy of a large answer is slower
    // still, because the judge has just overwritten its place.
    claim.cold_host_ms =
        std::max(claim.cold_host_ms, 0.2) +
        std::min({setting.finalize_ms / 2, setting.output_bytes / uncached_bytes_per_ms, 3.0});
  }
  // A repeat finds its data in the caches, unless they are emptied as a GPU's is. A run that is not
  // gated also waits for the card to come back from the judge.
  claim.first_run_ms =
      setting.is_cold && is_timed_by_gpu_alone(runs)
          ? 0
          : 0.1 + setting.handover_ms + setting.cached_bytes / uncached_bytes_per_ms;
  return claim;
}

}  // namespace histofw
