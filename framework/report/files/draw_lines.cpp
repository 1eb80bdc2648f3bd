// Lines against a key, and the roofline.
#include <algorithm>
#include <array>
#include <cmath>

#include "report/files/drawing.hpp"
#include "results/describe.hpp"

namespace histofw {
namespace {

constexpr double frame_left = 72;
constexpr double frame_height = 270;

// Draws the grid and names both axes. Gives where it ended.
double draw_frame(const Plot& plot, Gnuplot& gnuplot, const ChartScale& up, bool is_log_x) {
  const Plot::Panel& panel = plot.panels.front();
  const auto named = [](const std::string& name, bool is_log) {
    return is_log ? name + " (logarithmic)" : name;
  };
  gnuplot.text({chart_margin, up.to - 14}, named(panel.heading, up.is_log));
  for (const double tick : up.ticks(28)) {
    gnuplot.line({{frame_left, up.at(tick)}, {chart_right, up.at(tick)}}, grid_ink);
    gnuplot.text({frame_left - 6, up.at(tick)}, panel.text(tick), {"right", 66, 12});
  }
  gnuplot.line({{frame_left, up.from}, {chart_right, up.from}}, quiet_ink);
  gnuplot.text({(frame_left + chart_right) / 2, up.from + 34}, named(plot.x_name, is_log_x),
               {"center"});
  return up.from + 46;
}

void draw_x_tick(Gnuplot& gnuplot, Pixel at, const std::string& label, double room) {
  gnuplot.line({at, {at.x, at.y + 4}}, quiet_ink);
  gnuplot.text({at.x, at.y + 15}, label, {"center", room, 12});
}

// Whether it is long enough to see.
bool draw_upright_whisker(Gnuplot& gnuplot, double x, const ChartScale& up, Interval range,
                          const char* colour) {
  const double low = up.at(range.low);
  const double high = up.at(range.high);
  if (low - high < 6) return false;
  gnuplot.line({{x - 3, low}, {x + 3, low}, {x, low}, {x, high}, {x - 3, high}, {x + 3, high}},
               colour);
  return true;
}

// By size, by logarithm if the numbers grow by factors, and evenly if neither can show them.
std::vector<double> x_pixels(const Plot& plot, bool& is_log) {
  std::vector<double> numbers;
  for (const Plot::Entry& x : plot.xs) {
    if (x.number) numbers.push_back(*x.number);
  }
  const auto places = static_cast<double>(plot.xs.size());
  ChartScale across{-0.5, places - 0.5, false, frame_left, chart_right};
  bool is_even = true;
  if (numbers.size() > 1 && numbers.back() > numbers.front()) {
    const double last_step = numbers.back() - numbers[numbers.size() - 2];
    is_log = plot.log_x.value_or(last_step >= 2 * (numbers[1] - numbers[0]) &&
                                 numbers.back() >= 4 * numbers.front());
    is_even = is_log && numbers.front() <= 0;
    is_log &= !is_even;
    if (!is_even)
      across = {numbers.front(), numbers.back(), is_log, frame_left + 22, chart_right - 22};
  }
  std::vector<double> pixels;
  pixels.reserve(plot.xs.size());
  for (const Plot::Entry& x : plot.xs)
    pixels.push_back(
        across.at(is_even ? static_cast<double>(pixels.size()) : x.number.value_or(0)));
  return pixels;
}

}  // namespace

double draw_lines(const Plot& plot, Gnuplot& gnuplot, double top) {
  const Plot::Panel& panel = plot.panels.front();
  top = draw_legend(plot.series, gnuplot, top, true) + 24;
  Interval extent = panel.extent();
  const bool is_log = extent.low > 0 && plot.log_y.value_or(extent.high > 10 * extent.low);
  // The curves set the scale. A limit far above them would press them flat.
  std::vector<Plot::Level> seen;
  std::vector<Plot::Level> unseen;
  for (const Plot::Level& level : panel.levels)
    (panel.is_ratio || level.value <= extent.high * (is_log ? 4 : 1.5) ? seen : unseen)
        .push_back(level);
  for (const auto& [at, point] : panel.points)
    extent.high = std::max(extent.high, std::min(point.range.high, 1.3 * point.value));
  for (const Plot::Level& level : seen)
    extent = {std::min(extent.low, level.value), std::max(extent.high, level.value)};
  const double margin = is_log ? 1.1 * std::pow(extent.high / extent.low, 0.06) : 1.1;
  const ChartScale up{is_log ? extent.low / margin : std::min(0.0, extent.low * margin),
                      extent.high > 0 ? extent.high * margin : 1, is_log, top + frame_height, top};

  bool is_log_x = false;
  const std::vector<double> xs = x_pixels(plot, is_log_x);
  const double bottom = draw_frame(plot, gnuplot, up, is_log_x);
  const double room = widest_label(plot.xs, std::max(70.0, 540 / static_cast<double>(xs.size())));
  double last = -HUGE_VAL;
  for (std::size_t x = 0; x < xs.size(); ++x) {
    if (plot.xs[x].label.empty() || xs[x] - last < room + 2) continue;
    draw_x_tick(gnuplot, {last = xs[x], up.from}, plot.xs[x].label, room);
  }
  for (const Plot::Level& level : seen) {
    gnuplot.line({{frame_left, up.at(level.value)}, {chart_right, up.at(level.value)}}, quiet_ink,
                 1.2, true);
    // Its name goes to the end that the curves stay further from.
    const double y = up.at(level.value) - 10;
    std::array<double, 2> clearance{40, 40};
    for (const auto& [at, point] : panel.points) {
      double& side = clearance.at(xs[at.second] > Gnuplot::width / 2 ? 1 : 0);
      side = std::min(side, std::abs(up.at(point.value) - y));
    }
    const bool is_left = clearance[0] >= clearance[1];
    gnuplot.text({is_left ? frame_left + 4 : chart_right, y}, level.label,
                 {is_left ? "left" : "right", 500, 12, quiet_ink});
  }
  for (const auto& [at, point] : panel.points) {
    for (const double other : point.others)
      gnuplot.mark({xs[at.second], up.at(other)}, tint(series_colour(plot.series[at.first]), 0.35),
                   7, 0.55);
  }
  bool has_whiskers = false;
  std::vector<std::vector<double>> marked(xs.size());
  for (std::size_t series = 0; series < plot.series.size(); ++series) {
    const char* colour = series_colour(plot.series[series]);
    std::vector<Pixel> curve;
    for (const auto& [at, point] : panel.points) {
      if (at.first != series) continue;
      const double y = up.at(point.value);
      // An algorithm that lacks the key is the same for all its values.
      if (plot.xs[at.second].label.empty()) {
        gnuplot.line({{frame_left, y}, {chart_right, y}}, colour, 2, true);
        continue;
      }
      // A mark steps aside from those that it would hide.
      const auto hidden = std::ranges::count_if(
          marked[at.second], [&](double other) { return std::abs(other - y) < 3; });
      marked[at.second].push_back(y);
      curve.push_back({xs[at.second] + std::min(18.0, 90 / static_cast<double>(xs.size())) *
                                           std::min(static_cast<double>(hidden), 3.0) / 3,
                       y});
      has_whiskers |= plot.has_whiskers &&
                      draw_upright_whisker(gnuplot, curve.back().x, up, point.range, colour);
    }
    if (curve.size() > 1) gnuplot.line(curve, colour, 2);
    for (const Pixel& at : curve)
      gnuplot.mark(at, colour, series_shape(plot.series[series]), xs.size() > 40 ? 0.4 : 0.9);
  }
  return draw_footnote(has_whiskers, unseen, gnuplot, bottom);
}

double draw_roofline(const Plot& plot, Gnuplot& gnuplot, double top) {
  const Plot::Panel& panel = plot.panels.front();
  top = draw_legend(plot.series, gnuplot, top, true) + 24;
  double peak = HUGE_VAL;
  double slope = 0;
  for (const Plot::Level& level : panel.levels) {
    peak = std::min(peak, level.value);
    slope = std::max(slope, level.per_x);
  }
  // The ridge, where the two roofs meet, is always in the picture.
  const bool has_ridge = slope > 0 && std::isfinite(peak);
  Interval span{has_ridge ? peak / slope : HUGE_VAL, has_ridge ? peak / slope : 0};
  for (const Plot::Entry& x : plot.xs)
    span = {std::min(span.low, *x.number), std::max(span.high, *x.number)};
  const ChartScale across{span.low / 12, span.high * 6, true, frame_left, chart_right};
  const auto roof = [&](double x) { return slope > 0 ? std::min(peak, slope * x) : peak; };
  Interval extent = panel.extent();
  if (!panel.levels.empty())
    extent = {std::min(extent.low, roof(across.low)), std::max(extent.high, roof(across.high))};
  const ChartScale up{extent.low / 2, extent.high * 2, true, top + frame_height, top};
  const double bottom = draw_frame(plot, gnuplot, up, true);
  for (const double tick : across.ticks(45))
    draw_x_tick(gnuplot, {across.at(tick), up.from}, number_label(tick), 80);

  const auto on_roof = [&](double x) { return Pixel{across.at(x), up.at(roof(x))}; };
  if (!panel.levels.empty())
    gnuplot.line(
        {on_roof(across.low), on_roof(has_ridge ? peak / slope : across.low), on_roof(across.high)},
        quiet_ink, 2);
  for (const Plot::Level& level : panel.levels) {
    const Pixel at = level.per_x > 0 ? on_roof(across.low * 1.5) : on_roof(across.high);
    gnuplot.text({at.x, at.y + (level.per_x > 0 ? 14 : -12)}, level.label,
                 {level.per_x > 0 ? "left" : "right", 400, 12, quiet_ink});
  }
  bool has_whiskers = false;
  for (const auto& [at, point] : panel.points) {
    const Plot::Entry& series = plot.series[at.first];
    const double x = *plot.xs[at.second].number;
    has_whiskers |=
        draw_upright_whisker(gnuplot, across.at(x), up, point.range, series_colour(series));
    gnuplot.mark({across.at(x), up.at(point.value)}, series_colour(series), series_shape(series),
                 1.2);
    const double y = up.at(point.value);
    if (!has_ridge || std::ranges::count_if(panel.points, [&](const auto& other) {
                        return std::abs(up.at(other.second.value) - y) < 14;
                      }) > 1)
      continue;
    gnuplot.text({across.at(x) - 10, y + 6},
                 number_label(100 * point.value / roof(x)) + "% of the roof",
                 {"right", 200, 12, series_colour(series)});
  }
  return draw_footnote(has_whiskers, {}, gnuplot, bottom);
}

}  // namespace histofw
