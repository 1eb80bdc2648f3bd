// The three kinds of chart. Each adds its commands to `gnuplot`, and gives its caption.
#pragma once

#include <string>
#include <vector>

#include "report/files/arrangement.hpp"
#include "report/files/gnuplot.hpp"

namespace histofw {

struct Plot {
  const Arrangement* arrangement;
  Arrangement::Group group;
  std::vector<const Arrangement::Axis*> axes;

  // The places on the axis that the group's records have, in order.
  std::vector<int> places_on(const Arrangement::Axis& axis) const;
};

// No axis: the phases of each algorithm's fastest case.
std::string plot_phases(const Plot& plot, Gnuplot& gnuplot);
// One axis: a line for each algorithm, and the limits.
std::string plot_throughput(const Plot& plot, Gnuplot& gnuplot);
// Two axes, one algorithm.
std::string plot_heat_map(const Plot& plot, Gnuplot& gnuplot);

}  // namespace histofw
