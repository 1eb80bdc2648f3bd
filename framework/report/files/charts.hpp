// Chooses the charts that a set of records calls for, and draws them.
#pragma once

#include <string>
#include <vector>

#include "report/files/arrangement.hpp"

namespace histofw {

struct Chart {
  std::string file;  // relative to the report's folder
  std::string caption;
  std::string svg;
};

struct Charts {
  std::vector<Chart> drawn;
  std::string note;  // why some or all are missing
};

Charts draw_charts(const Arrangement& arrangement);

// Every name that a chart's file can have.
std::vector<std::string> possible_chart_files();

}  // namespace histofw
