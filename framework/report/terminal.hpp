// Results as plain text.
#pragma once

#include <span>
#include <string>

#include "report/table.hpp"

namespace histofw {

std::string format_table(const Table& table);

// The overview, the tables that the experiment asks for, and why cases failed or were flagged.
std::string format_results(std::span<const Record> records);

// The lines that the coursework's starter program prints.
std::string format_course_lines(const Record& record);

}  // namespace histofw
