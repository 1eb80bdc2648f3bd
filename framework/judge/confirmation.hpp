// Whether the judge's clock bears out the times that a worker claims.
#pragma once

#include <limits>
#include <optional>
#include <string>

#include "judge/claim.hpp"
#include "judge/stage.hpp"
#include "judge/worker_link.hpp"

namespace histofw {

// What the judge's clock reads for a pass that does nothing. A worker that has loaded a solution
// could make that longer, so it is measured before.
struct Handover {
  double ms = 0;
  double empty_wall_ms = 0;  // what the worker's wall clock reads for its run
  int threads = 0;
  bool is_gpu_busy = false;  // other programs use the card, so their turns prove nothing
  bool is_on_gpu = false;
};

// The worker must have begun a case on this stage. The judge does the same work around these passes
// as around a real one, since that leaves the caches as cold.
Handover measure_handover(WorkerLink& worker, Stage& stage);

// Chance only ever adds to a time. So the best of several passes counts, and an honest solution
// needs just one that is as fast as its median.
class Confirmation {
 public:
  Confirmation(const Handover& handover, int cores) : handover_(handover), cores_(cores) {}

  // `kernel_ms` is the worker's claim for that pass.
  void add(const ClockedPass& pass, double kernel_ms);
  int passes() const { return passes_; }
  double judge_ms() const { return judge_ms_; }

  // Says why a claim is not borne out, if it is not.
  std::optional<std::string> doubt(const Claim& claim) const;
  // Whether a busy machine could explain that.
  bool may_be_bad_luck(const Claim& claim) const;

 private:
  double most_judge_ms(const Claim& claim) const;
  static double most_kernel_ms(const Claim& claim);

  Handover handover_;
  int cores_;
  int passes_ = 0;
  double judge_ms_ = std::numeric_limits<double>::infinity();
  double kernel_ms_ = std::numeric_limits<double>::infinity();
  int more_threads_ = 0;  // than the handover was measured with
};

}  // namespace histofw
