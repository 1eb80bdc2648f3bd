// The times of a case's runs: which clock tells their truth, and what they give away.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "judge/messages.hpp"

namespace histofw {

class RunTimes {
 public:
  // `empty_wall_ms` is what the wall clock reads for a run that does nothing.
  RunTimes(Clock clock, double empty_wall_ms) : clock_(clock), empty_wall_ms_(empty_wall_ms) {}

  void add(const RunTime& time, double finalize_ms);

  // Until run returned.
  const std::vector<double>& calls() const { return calls_; }
  const std::vector<double>& wall() const { return wall_; }
  const std::vector<double>& kernel() const { return events_cover_run() ? events_ : wall_; }
  double kernel_of(const RunTime& time) const {
    return events_cover_run() ? time.gpu.stream_ms : time.wall_ms;
  }
  bool events_cover_run() const;
  bool were_gated() const { return 2 * gated_runs_ > wall_.size(); }

  // Says what shows that a plugin does its work in another phase, if anything does. The judge's
  // clock sees only their sum.
  std::optional<std::string> work_outside_run(std::uint64_t items,
                                              std::uint64_t output_bytes) const;

 private:
  Clock clock_;
  double empty_wall_ms_;
  std::vector<double> wall_;
  std::vector<double> events_;
  std::vector<double> calls_;
  std::vector<double> finalizes_;
  std::size_t gated_runs_ = 0;
  std::size_t runs_with_unseen_work_ = 0;
};

}  // namespace histofw
