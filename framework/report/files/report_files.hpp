#pragma once

#include <filesystem>
#include <span>

#include "results/record.hpp"

namespace histofw {

// Writes report.html, report.md, results.csv, benchmark.json and charts/ into the folder, which it
// creates, and says so on standard error. Throws UsageError if it cannot.
void write_report(std::span<const Record> records, const std::filesystem::path& folder);

}  // namespace histofw
