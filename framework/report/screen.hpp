// Tables for a person at a terminal: times in units that suit them, and no line past its width.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "report/table.hpp"

namespace histofw {

// Every column is kept. Keys move above their rows if the figures then fit side by side; otherwise
// the figures that do not fit follow in another block.
std::string fit_table(Table table, std::size_t width);

// The overview's columns that tell these cases apart, as many as fit.
std::string fit_overview(std::span<const Record> records, std::size_t width);

}  // namespace histofw
