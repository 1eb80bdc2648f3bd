// Shows the engine's events: one redrawn line on a terminal, and one line a case in a log.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "cli/console.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr double log_interval_seconds = 30;

class Progress {
 public:
  void operator()(const event::Note& note) { print_prose("note: " + note.text); }
  void operator()(const event::Warning& warning) { print_prose("warning: " + warning.text); }
  void operator()(const event::Milestone& step) { print_note(step.text); }
  void operator()(const event::Activity& activity) { show_status(activity.text); }

  void operator()(const event::Compiling& now) {
    const std::string line =
        "compiling " + (now.total == 1 ? printable(now.first_source)
                                       : fmt::format("{} sources or variants", now.total));
    if (now.done == 0) return notes_go_to_terminal() ? show_status(line) : print_note(line);
    show_status(now.done == now.total ? "" : fmt::format("{}: {} done", line, now.done));
  }

  void operator()(const event::Printed& printed) {
    std::istringstream lines(printed.text);
    for (std::string line; std::getline(lines, line);)
      print_note(fmt::format("{} printed: {}", printed.solution, printable(line)));
  }

  void operator()(const event::CaseBegan& began) {
    if (began.done == 0) since_start_ = {};
    running_ = began;
    since_case_start_ = {};
    next_log_line_seconds_ = log_interval_seconds;
    (*this)(event::InPhase{Phase::start_up});
  }

  void operator()(const event::InPhase& now) {
    if (running_.total == 0) return;
    const double seconds = since_case_start_.seconds();
    const std::string line = fmt::format("{}: {}, {}", head(running_.done), phase_name(now.phase),
                                         format_duration(std::floor(seconds)));
    show_status(line);
    if (notes_go_to_terminal() || seconds < next_log_line_seconds_) return;
    print_note(line);
    next_log_line_seconds_ += log_interval_seconds;
  }

  void operator()(const event::CaseDone& done) {
    const Record& record = *done.record;
    finished_seconds_ = since_start_.seconds();
    if (running_.total > 1 && (!notes_go_to_terminal() || is_failure(record.status))) {
      print_note(fmt::format(
          "{}: {}, {}", head(running_.done + 1), status_name(record.status),
          record.status == Status::ok
              ? fmt::format("kernel {} ms", format_figure(record.ms.at("kernel").median))
              : printable(first_line_of(record.message))));
    }
    if (running_.done + 1 == running_.total) show_status("");
    running_ = {};
  }

 private:
  std::string head(std::size_t finished) const {
    std::string time_left;
    if (finished > 0 && finished < running_.total) {
      const double per_case = finished_seconds_ / static_cast<double>(finished);
      const double into_case = std::min(per_case, since_start_.seconds() - finished_seconds_);
      const double seconds = per_case * static_cast<double>(running_.total - finished) - into_case;
      time_left = fmt::format(", about {} left", format_duration(std::ceil(seconds)));
    }
    return fmt::format("[{}/{}{}] {}", running_.done + 1, running_.total, time_left,
                       running_.label);
  }

  event::CaseBegan running_ = {};
  Stopwatch since_start_;
  Stopwatch since_case_start_;
  double next_log_line_seconds_ = 0;
  double finished_seconds_ = 0;
};

}  // namespace

void show_event(const Event& event) {
  static Progress progress;
  std::visit(progress, event);
}

}  // namespace histofw
