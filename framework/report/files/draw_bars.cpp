// Bars, and bars that are cut into phases.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "report/files/drawing.hpp"
#include "results/describe.hpp"

namespace histofw {
namespace {

// Where the bars of each x lie.
struct BarRows {
  BarRows(const Plot& plot, Gnuplot& gnuplot, double first)
      : top(first),
        thickness(plot.series.size() > 1 || plot.xs.size() > 12 ? 15 : 24),
        pitch(thickness * static_cast<double>(plot.series.size()) +
              (plot.series.size() > 1 ? 12 : 7)),
        bottom(top + pitch * static_cast<double>(plot.xs.size())),
        left(chart_margin + widest_label(plot.xs, plot.panels.size() > 1 ? 200 : 340) + 8) {
    for (std::size_t x = 0; x < plot.xs.size(); ++x) {
      gnuplot.text({left - 8, middle(x)}, plot.xs[x].label.empty() ? "others" : plot.xs[x].label,
                   {"right", std::max(left - 8 - chart_margin, 46.0)});
    }
  }

  double middle(std::size_t x) const { return top + pitch * (static_cast<double>(x) + 0.5); }

  double top;
  double thickness;
  double pitch;
  double bottom;
  double left;
};

// Null unless the bars are rivals, and one of them is best beyond the noise.
const std::pair<const std::pair<std::size_t, std::size_t>, Plot::Point>* winning_bar(
    const Plot& plot, const Plot::Panel& panel) {
  if (plot.x_name != "algorithm" || plot.series.size() > 1 || panel.better == 0 ||
      plot.lacks_failures || panel.points.size() < 2)
    return nullptr;
  const auto* best = &*std::ranges::max_element(
      panel.points, {}, [&](const auto& one) { return panel.better * one.second.value; });
  const auto range = [](const Plot::Point& point) {
    return range_of_ties(point.value, point.range, point.range.low == point.range.high);
  };
  const bool is_tied = std::ranges::any_of(panel.points, [&](const auto& other) {
    return &other != best && range(other.second).low <= range(best->second).high &&
           range(other.second).high >= range(best->second).low;
  });
  return is_tied ? nullptr : best;
}

}  // namespace

double draw_bars(const Plot& plot, Gnuplot& gnuplot, double top) {
  const BarRows rows(plot, gnuplot, draw_legend(plot.series, gnuplot, top, false) + 24);
  const double width = (chart_right - rows.left) / static_cast<double>(plot.panels.size());
  bool has_whiskers = false;
  std::vector<Plot::Level> unseen;
  double left = rows.left;
  for (const Plot::Panel& panel : plot.panels) {
    Interval extent = panel.extent();
    const bool is_log = extent.low > 0 && plot.log_y.value_or(extent.high > 40 * extent.low &&
                                                              !panel.heading.ends_with("limit"));
    std::vector<Plot::Level> seen;
    // Of several limits, a line would not say whose it is.
    if (panel.levels.size() == 1)
      (panel.is_ratio || panel.levels.front().value <= 2 * extent.high ? seen : unseen)
          .push_back(panel.levels.front());
    for (const Plot::Level& level : seen)
      extent = {std::min(extent.low, level.value), std::max(extent.high, level.value)};
    for (const auto& [at, point] : panel.points)
      extent.high = std::max(extent.high, std::min(point.range.high, 1.3 * point.value));
    // A logarithmic axis has no zero. Speed-ups grow from 1, to either side.
    const double start = !is_log ? 0 : panel.is_ratio ? 1 : extent.low / 3;
    const ChartScale across{std::min(start, extent.low),
                            extent.high > start ? extent.high : start + 1, is_log, left,
                            left + width - 68};

    const auto* winner = winning_bar(plot, panel);
    const std::string verdict =
        winner ? fmt::format(": {} wins", plot.xs[winner->first.second].label) : "";
    const std::string heading = panel.heading + verdict;
    gnuplot.text({left, rows.top - 13}, heading,
                 {"left", width - 8, text_pixels(heading) > 0.85 * width ? 12.0 : 13.0,
                  winner ? "#0072b2" : "#222222", winner != nullptr});
    for (const double tick : across.ticks(55)) {
      gnuplot.line({{across.at(tick), rows.top}, {across.at(tick), rows.bottom}}, grid_ink);
      gnuplot.text({across.at(tick), rows.bottom + 11}, panel.text(tick),
                   {"center", 80, 11, quiet_ink});
    }
    if (is_log) gnuplot.text({left, rows.bottom + 26}, "logarithmic", {"left", 100, 11, quiet_ink});
    for (const Plot::Level& level : seen)
      gnuplot.line({{across.at(level.value), rows.top}, {across.at(level.value), rows.bottom}},
                   quiet_ink, 1.2, true);
    if (!seen.empty())
      gnuplot.text({left + width - 8, rows.bottom + 26}, "dashed: " + seen.front().label,
                   {"right", width - (is_log ? 80 : 8), 11, quiet_ink});
    for (const auto& entry : panel.points) {
      const auto& [at, point] = entry;
      const double y = rows.middle(at.second) +
                       rows.thickness * (static_cast<double>(at.first) -
                                         static_cast<double>(plot.series.size() - 1) / 2);
      const double half = rows.thickness / 2 - 0.5;
      gnuplot.box(
          {across.at(start), y - half}, {across.at(point.value), y + half},
          winner && &entry != winner
              ? "#b4bcc4"
              : series_colour(plot.series.size() > 1 ? plot.series[at.first] : Plot::Entry()));
      const double low = across.at(point.range.low);
      const double high = across.at(point.range.high);
      if (plot.has_whiskers && high - low >= 3) {
        gnuplot.line(
            {{low, y - 3}, {low, y + 3}, {low, y}, {high, y}, {high, y - 3}, {high, y + 3}},
            "#222222");
        has_whiskers = true;
      }
      const std::string label = panel.text(point.value);
      double end = std::max(high, across.at(start));
      if (!seen.empty() && across.at(seen.front().value) < end + text_pixels(label))
        end = std::max(end, across.at(seen.front().value));
      gnuplot.text({end + 5, y}, label, {"left", 90, 12, "#222222", &entry == winner});
    }
    left += width;
  }
  return draw_footnote(has_whiskers, unseen, gnuplot, rows.bottom + 36);
}

double draw_phases(const Plot& plot, Gnuplot& gnuplot, double top) {
  std::vector<Plot::Entry> phases;
  phases.reserve(plot.panels.size());
  // The kernel, which is in the middle, gets the first colour.
  for (const Plot::Panel& panel : plot.panels)
    phases.push_back({panel.heading, {}, phases.size() == 1 ? 0 : 4 + phases.size() / 2});
  const BarRows rows(plot, gnuplot, draw_legend(phases, gnuplot, top, false) + 16);
  gnuplot.text({chart_right, rows.top - 8}, "sum of medians", {"right", 120, 12, quiet_ink});
  for (std::size_t x = 0; x < plot.xs.size(); ++x) {
    const double y = rows.middle(x);
    double sum = 0;
    for (const Plot::Panel& panel : plot.panels) sum += panel.points.at({0, x}).value;
    const ChartScale across{0, std::max(sum, 1e-9), false, rows.left, chart_right - 68};
    double before = 0;
    for (std::size_t phase = 0; phase < phases.size(); ++phase) {
      const double ms = plot.panels[phase].points.at({0, x}).value;
      const double from = across.at(before);
      const double to = across.at(before += ms);
      gnuplot.box({from, y - rows.thickness / 2}, {to, y + rows.thickness / 2},
                  series_colour(phases[phase]));
      if (to - from > text_pixels(time_label(ms)))
        gnuplot.text({(from + to) / 2, y}, time_label(ms),
                     {"center", 90, 12, phase == 1 ? "#ffffff" : "#000000"});
    }
    gnuplot.text({chart_right, y}, time_label(sum), {"right", 90, 12});
  }
  return rows.bottom;
}

}  // namespace histofw
