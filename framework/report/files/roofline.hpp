#pragma once

#include <vector>

#include "report/files/plot.hpp"

namespace histofw {

// For the records that count operations.
std::vector<Plot> roofline_plots(const Arrangement& arrangement);

}  // namespace histofw
