// Why cases failed, were skipped or were flagged.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "results/record.hpp"

namespace histofw {

// Cases with the same remark share one entry, so that a skipped sweep takes one line.
struct Remark {
  std::string cases;
  std::string text;  // may have several lines
};

struct Remarks {
  std::vector<Remark> failures;  // and skips
  std::vector<Remark> warnings;
};

// Each remark names `cases_named` of its cases, and counts the rest.
Remarks collect_remarks(std::span<const Record> records, std::size_t cases_named);

// Keeps a message's own line breaks, and escapes all else that a terminal would obey.
std::string printable_lines(const std::string& text);

}  // namespace histofw
