// How far a run has come: one redrawn line on a terminal, and one line a case in a log.
#pragma once

#include <cstddef>
#include <string>

#include "results/record.hpp"
#include "support/stopwatch.hpp"

namespace histofw {

class Progress {
 public:
  explicit Progress(std::size_t cases) : total_(cases) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void begin_case(std::string label);
  void tick(const std::string& phase);
  void end_case(const Record& record);

 private:
  std::string time_left() const;

  std::size_t total_;
  std::size_t done_ = 0;
  std::string label_;
  Stopwatch since_start_;
  Stopwatch since_case_start_;
  double next_log_line_seconds_ = 0;
  double finished_seconds_ = 0;
};

}  // namespace histofw
