#include "report/files/plots.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>

#include "report/describe.hpp"
#include "results/figures.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

using Axis = Arrangement::Axis;
using Group = Arrangement::Group;

// Okabe and Ito's colours for colour-blind readers, each with a shape of its own.
constexpr std::array marks{"lc '#0072b2' pt 7",  "lc '#d55e00' pt 5",  "lc '#009e73' pt 9",
                           "lc '#cc79a7' pt 13", "lc '#e69f00' pt 11", "lc '#56b4e9' pt 15",
                           "lc '#000000' pt 6",  "lc '#777777' pt 4"};
constexpr double character_pixels = 8.2;

// Bytes a second where a bandwidth is the limit, items a second otherwise.
struct Rate {
  std::string metric;
  bool is_bytes;
  std::string unit;

  explicit Rate(const Group& group) : metric(shared_metric(group)) {
    const Record& first = *group.front();
    is_bytes = !first.limit_name.empty() || first.work_items == 0;
    unit = is_bytes ? "GB/s" : fmt::format("G {}/s", first.work_unit);
  }
  double of(const Record* record) const {
    return static_cast<double>(is_bytes ? record->work_bytes : record->work_items) / 1e6 /
           std::max(record->ms.at(metric).median, 1e-6);
  }
  void keep_better(const Record*& holder, const Record* record) const {
    if (!holder || record->ms.at(metric).median < holder->ms.at(metric).median) holder = record;
  }
};

std::string begin_plot(const Plot& plot, Gnuplot& gnuplot, const std::string& title,
                       const std::string& remark, int height) {
  const Record* first = plot.group.front();
  const bool uses_gpu = std::any_of(plot.group.begin(), plot.group.end(), [](const Record* record) {
    return record->placement != "cpu";
  });
  const std::string hardware =
      key_text(*first, uses_gpu && first->machine.contains("gpu") ? "gpu" : "cpu");
  std::string subtitle = plot.arrangement->input_label(first, plot.axes);
  if (subtitle.find(hardware) == std::string::npos) subtitle += ", on " + hardware;
  if (!remark.empty()) subtitle += ". " + remark;
  gnuplot.begin_chart(title, subtitle, height);
  return title + ": " + subtitle;
}

bool varies_off_the_axes(const Plot& plot) {
  const std::vector<Axis>& axes = plot.arrangement->axes();
  return std::any_of(axes.begin(), axes.end(), [&](const Axis& axis) {
    return axis.kind == Axis::Kind::parameter &&
           std::count(plot.axes.begin(), plot.axes.end(), &axis) == 0 &&
           plot.places_on(axis).size() > 1;
  });
}

// Keeps the `most` fastest, and says so in the remark.
std::vector<Group> fastest_algorithms(const Plot& plot, std::size_t most, std::string& remark) {
  std::vector<Group> algorithms = by_algorithm(plot.group);
  const Rate rate(plot.group);
  std::map<std::string, double> peaks;
  for (const Record* record : plot.group)
    peaks[record->algorithm] = std::max(peaks[record->algorithm], rate.of(record));
  std::stable_sort(algorithms.begin(), algorithms.end(),
                   [&](const Group& left, const Group& right) {
                     return peaks[left.front()->algorithm] > peaks[right.front()->algorithm];
                   });
  if (varies_off_the_axes(plot))
    remark = plot.axes.empty() ? "Best parameters." : "Other parameters at their best.";
  if (algorithms.size() > most) {
    remark += fmt::format("{}The {} fastest of {} algorithms.", remark.empty() ? "" : " ", most,
                          algorithms.size());
    algorithms.resize(most);
  }
  return algorithms;
}

std::string tick_text(const Value& value) {
  const auto* whole = std::get_if<std::int64_t>(&value);
  if (whole && *whole >= 2048 && *whole <= 4 << 20 && *whole % 1024 == 0) {
    return *whole % (1 << 20) == 0 ? fmt::format("{}M", *whole >> 20)
                                   : fmt::format("{}k", *whole >> 10);
  }
  return format_value(value);
}

// `positions` gives each place's coordinate. Leaves out numbers that would overlap; slants words.
void set_x_ticks(Gnuplot& gnuplot, const Axis& axis, const std::map<int, double>& positions,
                 double pixels_a_unit) {
  constexpr std::size_t longest = 22;
  std::size_t widest = 0;
  for (const auto& entry : positions)
    widest = std::max(widest, tick_text(axis.values[entry.first]).size());
  double gap =
      static_cast<double>(std::min(widest, longest) + 1) * character_pixels / pixels_a_unit;
  const bool slants = !axis.is_numeric() && gap > 1;
  if (slants) gap = 28 / pixels_a_unit;
  std::vector<std::string> ticks;
  double last = -HUGE_VAL;
  for (const auto& [place, position] : positions) {
    if (position - last < gap) continue;
    ticks.push_back(
        fmt::format("{} {}", gnuplot.text(tick_text(axis.values[place]), longest), position));
    last = position;
  }
  gnuplot.add(fmt::format("set xtics {} ({})\nset xlabel {}", slants ? "rotate by 30 right" : "",
                          fmt::join(ticks, ","), gnuplot.text(axis.name)));
}

// From 0 to 1: by logarithm over a wide range of numbers, by size over a narrow one, else evenly.
std::map<int, double> spread_out(const Axis& axis, const std::vector<int>& places) {
  const auto number = [&](int place) {
    const auto* whole = std::get_if<std::int64_t>(&axis.values[place]);
    return whole ? static_cast<double>(*whole) : std::get<double>(axis.values[place]);
  };
  const bool has_scale = axis.is_numeric() && number(places.front()) > 0 &&
                         number(places.back()) > number(places.front());
  const bool is_wide = has_scale && number(places.back()) >= 8 * number(places.front());
  std::map<int, double> positions;
  for (const int place : places) {
    const auto index = static_cast<double>(positions.size());
    positions[place] = is_wide ? std::log(number(place)) : has_scale ? number(place) : index;
  }
  const double low = positions.begin()->second;
  const double high = positions.rbegin()->second;
  for (auto& entry : positions) entry.second = (entry.second - low) / (high - low);
  return positions;
}

std::string three_digits(double value) {
  return value >= 999.5 ? fmt::format("{:.0f}", value) : fmt::format("{:.3g}", value);
}

std::string duration_tick(int power_of_ms) {
  constexpr std::array units{"ns", "µs", "ms", "s"};
  const int unit = std::clamp((power_of_ms + 6) / 3, 0, 3);
  return fmt::format("{:g} {}", std::pow(10, power_of_ms + 6 - 3 * unit), units.at(unit));
}

// What gnuplot's plot command needs: a clause for each series, then each one's points.
class Series {
 public:
  void add(const std::string& style, const std::string& points) {
    if (points.empty()) return;
    clauses_.push_back("'-' " + style);
    data_ += points + "e\n";
  }
  std::string command() const {
    return fmt::format("plot {}\n{}", fmt::join(clauses_, ", "), data_);
  }

 private:
  std::vector<std::string> clauses_;
  std::string data_;
};

}  // namespace

std::vector<int> Plot::places_on(const Axis& axis) const {
  std::set<int> places;
  for (const Record* record : group) places.insert(arrangement->place(axis, record));
  places.erase(-1);
  return {places.begin(), places.end()};
}

std::string plot_phases(const Plot& plot, Gnuplot& gnuplot) {
  // Shorter phases do nothing, and would only stretch the axis.
  constexpr double least_ms = 0.001;
  constexpr std::array<std::pair<const char*, int>, 5> phases{
      {{"setup", 7}, {"prepare", 1}, {"kernel", 0}, {"finalize", 2}, {"total", 6}}};
  const std::string metric = shared_metric(plot.group);
  std::string remark;
  Group rows;
  for (const Group& cases : fastest_algorithms(plot, 24, remark))
    rows.push_back(fastest_of(cases, metric));
  const std::string caption = begin_plot(plot, gnuplot, "Time of each phase", remark,
                                         112 + 38 * static_cast<int>(rows.size()));

  Series series;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (std::size_t index = 0; index < phases.size(); ++index) {
    const auto [phase, mark] = phases.at(index);
    std::string points;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const double ms = rows[row]->ms.at(phase).median;
      if (ms < least_ms && phase != metric) continue;
      const double power = std::log10(std::max(ms, 1e-6));
      low = std::min(low, power);
      high = std::max(high, power);
      // Each phase has a height of its own, so that equal times do not hide each other.
      points += fmt::format("{} {}\n", power,
                            static_cast<double>(row) + 0.12 * (static_cast<double>(index) - 2));
    }
    series.add(fmt::format("with points {} ps {} lw 1.5 title {}", marks.at(mark),
                           phase == metric ? 1.4 : 1.0, gnuplot.text(phase)),
               points);
  }
  const auto first = static_cast<int>(std::floor(low - 0.1));
  const auto last = static_cast<int>(std::ceil(high + 0.1));
  std::vector<std::string> ticks;
  for (int power = first; power <= last; power += (last - first + 5) / 6) {
    ticks.push_back(fmt::format("{} {}", gnuplot.text(duration_tick(power)), power));
  }
  std::vector<std::string> names;
  std::vector<std::string> times;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    names.push_back(fmt::format("{} {}", gnuplot.text(rows[row]->algorithm, 20), row));
    times.push_back(
        fmt::format("{} {}", gnuplot.text(format_figure(rows[row]->ms.at(metric).median)), row));
    if (row % 2 == 1) continue;
    gnuplot.add(
        fmt::format("set object rect from graph 0, first {0}-0.5 to graph 1, first {0}+0.5 behind "
                    "fc '#f0f0f0' fs solid noborder",
                    row));
  }
  gnuplot.add(fmt::format(R"(set xrange [{0}:{1}]
set yrange [{2}-0.5:-0.5]
set y2range [{2}-0.5:-0.5]
set xtics ({3})
set ytics scale 0 ({4})
set y2tics scale 0 ({5})
set rmargin 10
set label {6} at graph 1,1 offset 1,0.3 font ',13' tc '#555555'
set xlabel 'time (logarithmic)'
set grid xtics lt 1 lc '#cccccc'
set key at screen 0.5,0.01 center bottom horizontal maxcols 5 reverse Left samplen 0.5 width -1
set bmargin 5.5
{7})",
                          first, last, rows.size(), fmt::join(ticks, ","), fmt::join(names, ","),
                          fmt::join(times, ","), gnuplot.text(metric + " ms"), series.command()));
  return caption;
}

std::string plot_throughput(const Plot& plot, Gnuplot& gnuplot) {
  const Axis& axis = *plot.axes.front();
  const Rate rate(plot.group);
  std::string remark;
  const std::vector<Group> algorithms = fastest_algorithms(plot, marks.size(), remark);
  const std::string caption = begin_plot(plot, gnuplot, "Throughput against " + axis.name, remark,
                                         400 + 7 * static_cast<int>(algorithms.size()));
  const std::map<int, double> positions = spread_out(axis, plot.places_on(axis));
  const double margin = axis.is_numeric() ? 0.05 : 0.5 / static_cast<double>(positions.size() - 1);

  Series series;
  std::map<std::string, std::map<int, double>> limits;
  double low = HUGE_VAL;
  double high = 0;
  for (std::size_t index = 0; index < algorithms.size(); ++index) {
    std::map<int, const Record*> best;
    for (const Record* record : algorithms[index])
      rate.keep_better(best[plot.arrangement->place(axis, record)], record);
    // Words have no order, so their points are not joined but set side by side.
    const double shift = axis.is_numeric() ? 0
                                           : margin * ((static_cast<double>(index) + 0.5) /
                                                           static_cast<double>(algorithms.size()) -
                                                       0.5);
    std::string points;
    for (const auto& [place, record] : best) {
      points += fmt::format("{} {}\n", positions.at(place) + shift, rate.of(record));
      if (rate.of(record) > 0) low = std::min(low, rate.of(record));
      high = std::max({high, rate.of(record), record->limit});
      if (record->limit > 0)
        limits[record->limit_name][place] =
            std::max(limits[record->limit_name][place], record->limit);
    }
    series.add(
        fmt::format("with {} {} lw 2 ps {} title {}", axis.is_numeric() ? "linespoints" : "points",
                    marks.at(index), positions.size() > 40 ? 0.4 : 1.0,
                    gnuplot.text(algorithms[index].front()->algorithm, 24)),
        points);
  }
  int dashes = 0;
  for (const auto& [name, rates] : limits) {
    std::string points = fmt::format("{} {}\n", -margin, rates.begin()->second);
    for (const auto& [place, limit] : rates)
      points += fmt::format("{} {}\n", positions.at(place), limit);
    points += fmt::format("{} {}\n", 1 + margin, rates.rbegin()->second);
    series.add(fmt::format("with lines lc '#333333' lw 1.5 dt {} title {}", 2 + dashes++ % 4,
                           gnuplot.text(name + " limit", 24)),
               points);
  }
  const bool is_wide = high > 30 * low;
  gnuplot.add(is_wide ? fmt::format("set logscale y\nset yrange [{}:{}]", low / 1.5, high * 1.5)
                      : fmt::format("set yrange [0:{}]", high > 0 ? high * 1.08 : 1));
  set_x_ticks(gnuplot, axis, positions, (Gnuplot::width - 110) / (1 + 2 * margin));
  gnuplot.add(fmt::format(
      R"(set xrange [{}:{}]
set format y '%g'
set ylabel {}
set grid ytics lt 1 lc '#dddddd'
set key below reverse Left samplen 2.5
{})",
      -margin, 1 + margin,
      gnuplot.text(fmt::format("{} {}{}", rate.metric, rate.unit, is_wide ? " (logarithmic)" : "")),
      series.command()));
  return caption;
}

std::string plot_heat_map(const Plot& plot, Gnuplot& gnuplot) {
  const Axis& across = *plot.axes.front();
  const Axis& up = *plot.axes.back();
  const Rate rate(plot.group);
  const auto numbered = [&](const Axis& axis) {
    std::map<int, double> positions;
    for (const int place : plot.places_on(axis)) positions.emplace(place, positions.size());
    return positions;
  };
  const std::map<int, double> columns = numbered(across);
  const std::map<int, double> rows = numbered(up);
  std::map<std::pair<double, double>, const Record*> cells;
  for (const Record* record : plot.group) {
    rate.keep_better(cells[{columns.at(plot.arrangement->place(across, record)),
                            rows.at(plot.arrangement->place(up, record))}],
                     record);
  }
  const auto [worst, best] =
      std::minmax_element(cells.begin(), cells.end(), [&](const auto& left, const auto& right) {
        return rate.of(left.second) < rate.of(right.second);
      });
  const double low = rate.of(worst->second);
  const double high = std::max(rate.of(best->second), low * 1.01 + 1e-9);
  const std::string caption = begin_plot(
      plot, gnuplot, fmt::format("{}: {} and {}", best->second->algorithm, across.name, up.name),
      fmt::format("Best (framed): {} {}.{}", format_figure(rate.of(best->second)), rate.unit,
                  varies_off_the_axes(plot) ? " Other parameters at their best." : ""),
      80 + std::clamp(32 * static_cast<int>(rows.size()), 170, 520));

  std::string boxes;
  for (const auto& [at, record] : cells) {
    boxes += fmt::format("{} {} {}\n", at.first, at.second, rate.of(record));
    if (columns.size() > 10 || rows.size() > 24) continue;
    gnuplot.add(fmt::format("set label {} at {},{} center front font ',13' tc '{}'",
                            gnuplot.text(three_digits(rate.of(record))), at.first, at.second,
                            rate.of(record) > (low + high) / 2 ? "black" : "white"));
  }
  std::vector<std::string> ticks;
  for (const auto& [place, row] : rows) {
    if (static_cast<std::size_t>(row) % (rows.size() / 25 + 1) != 0) continue;
    ticks.push_back(fmt::format("{} {}", gnuplot.text(tick_text(up.values[place]), 14), row));
  }
  set_x_ticks(gnuplot, across, columns,
              (Gnuplot::width - 190.0) / static_cast<double>(columns.size()));
  Series series;
  series.add("using 1:2:(0.5):(0.5):3 with boxxyerror fs solid noborder lc palette", boxes);
  const std::string frame = fmt::format("{} {} 0.48 0.47\n", best->first.first, best->first.second);
  series.add("with boxxyerror fs empty lc '#000000' lw 3", frame);
  // Five colours of viridis, whose lightness rises evenly.
  gnuplot.add(fmt::format(R"(set xrange [-0.5:{}-0.5]
set yrange [-0.5:{}-0.5]
set cbrange [{}:{}]
set ytics ({})
set ylabel {}
set cblabel {}
set format cb '%g'
set rmargin at screen 0.82
set colorbox user origin graph 1.03,0 size graph 0.035,1
set palette defined (0 '#440154', 1 '#3b528b', 2 '#21918c', 3 '#5ec962', 4 '#fde725') maxcolors 64
unset key
{})",
                          columns.size(), rows.size(), low, high, fmt::join(ticks, ","),
                          gnuplot.text(up.name), gnuplot.text(rate.metric + " " + rate.unit),
                          series.command()));
  return caption;
}

}  // namespace histofw
