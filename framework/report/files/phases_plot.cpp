#include <cmath>

#include "report/files/plot_parts.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

std::string duration_tick(int power_of_ms) {
  constexpr std::array units{"ns", "µs", "ms", "s"};
  const int unit = std::clamp((power_of_ms + 6) / 3, 0, 3);
  return fmt::format("{:g} {}", std::pow(10, power_of_ms + 6 - 3 * unit), units.at(unit));
}

}  // namespace

std::string plot_phases(const Plot& plot, Gnuplot& gnuplot) {
  // Shorter phases do nothing, and would only stretch the axis.
  constexpr double least_ms = 0.001;
  constexpr std::array<std::pair<const char*, int>, 5> phases{
      {{"setup", 7}, {"prepare", 1}, {"kernel", 0}, {"finalize", 2}, {"total", 6}}};
  const std::string metric = shared_metric(plot.group);
  std::string remark;
  Arrangement::Group rows;
  for (const Arrangement::Group& cases : fastest_algorithms(plot, 24, remark))
    rows.push_back(fastest_of(cases, metric));
  std::string caption = begin_plot(plot, gnuplot, "Time of each phase", remark,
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
set xlabel 'time (logarithmic)' offset 0,0.5
set grid xtics lt 1 lc '#cccccc'
set key at screen 0.5,0.01 center bottom horizontal maxcols 5 reverse Left samplen 0.5 width -1
set bmargin 5.5
{7})",
                          first, last, rows.size(), fmt::join(ticks, ","), fmt::join(names, ","),
                          fmt::join(times, ","), gnuplot.text(metric + " ms"), series.command()));
  return caption;
}

}  // namespace histofw
