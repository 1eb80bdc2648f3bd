// What `histofw suite` writes and prints.
#pragma once

#include "grading/suite_run.hpp"

namespace histofw {

// Writes suite.csv, suite.html and results.jsonl from all the grades so far, and prints the totals.
// False if an attempt has not run.
bool report_suite(const Suite& suite);

}  // namespace histofw
