// Whether the cases of one run are faster or slower in another.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "report/rank_test.hpp"
#include "results/record.hpp"

namespace histofw {

enum class Verdict {
  faster,
  slower,
  same,
  unsure,
  now_fails,
  now_works,
  not_timed,
  only_old,
  only_new
};

struct ComparedCase {
  // A case that a side ran several times has all their samples, and the worst of their outcomes.
  struct Side {
    const Record* record = nullptr;
    std::vector<double> samples;
  };

  Side before;
  Side after;
  std::optional<RankTest> test;
  Verdict verdict = Verdict::unsure;
};

struct Comparison {
  std::vector<ComparedCase> cases;
  std::vector<std::string> warnings;

  std::size_t count(Verdict verdict) const;
  bool has_regression() const { return count(Verdict::slower) + count(Verdict::now_fails) > 0; }
};

// `threshold` is the change that matters, such as 0.03. The result points into the records.
Comparison compare_runs(std::span<const Record> before, std::span<const Record> after,
                        double threshold);

// A table of the cases, why any now fail, and a count of the verdicts.
std::string format_comparison(const Comparison& comparison);

}  // namespace histofw
