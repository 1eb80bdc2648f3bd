#include "runner/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/notes.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr double log_interval_seconds = 30;

}  // namespace

Progress::~Progress() { show_status(""); }

void Progress::begin_case(std::string label) {
  label_ = std::move(label);
  since_case_start_ = {};
  next_log_line_seconds_ = log_interval_seconds;
  tick("start");
}

void Progress::tick(const std::string& phase) {
  const double seconds = since_case_start_.seconds();
  const std::string line = fmt::format("[{}/{}{}] {}: {}, {}", done_ + 1, total_, time_left(),
                                       label_, phase, format_duration(std::floor(seconds)));
  show_status(line);
  if (notes_go_to_terminal() || seconds < next_log_line_seconds_) return;
  print_note(line);
  next_log_line_seconds_ += log_interval_seconds;
}

void Progress::end_case(const Record& record) {
  ++done_;
  finished_seconds_ = since_start_.seconds();
  if (total_ == 1 || (notes_go_to_terminal() && !is_failure(record.status))) return;
  const std::string outcome =
      record.status == Status::ok
          ? fmt::format("kernel {} ms", format_figure(record.ms.at("kernel").median))
          : printable(record.message.substr(0, record.message.find('\n')));
  print_note(fmt::format("[{}/{}{}] {}: {}, {}", done_, total_, time_left(), label_,
                         status_name(record.status), outcome));
}

std::string Progress::time_left() const {
  if (done_ == 0 || done_ == total_) return {};
  const double per_case = finished_seconds_ / static_cast<double>(done_);
  const double into_case = std::min(per_case, since_start_.seconds() - finished_seconds_);
  const double seconds = per_case * static_cast<double>(total_ - done_) - into_case;
  return fmt::format(", about {} left", format_duration(std::ceil(seconds)));
}

}  // namespace histofw
