#include "report/rank_test.hpp"

#include <algorithm>
#include <cmath>

namespace histofw {
namespace {

// The logarithms of all pairs' ratios. There may be billions, so they are counted, never listed.
class LogRatios {
 public:
  LogRatios(const std::vector<double>& old_ms, const std::vector<double>& new_ms)
      : old_(sorted_logs(old_ms)), new_(sorted_logs(new_ms)) {}

  double count_up_to(double bound) const {
    std::size_t count = 0;
    std::size_t within = 0;
    for (const double old_log : old_) {
      while (within < new_.size() && new_[within] - old_log <= bound) ++within;
      count += within;
    }
    return static_cast<double>(count);
  }

  // `rank` counts from 1.
  double at_rank(double rank) const {
    double low = new_.front() - old_.back();
    double high = new_.back() - old_.front();
    while (high - low > 1e-9) {
      const double middle = (low + high) / 2;
      (count_up_to(middle) >= rank ? high : low) = middle;
    }
    return high;
  }

 private:
  static std::vector<double> sorted_logs(std::vector<double> times) {
    constexpr double nanosecond = 1e-6;
    for (double& time : times) time = std::log(std::max(time, nanosecond));
    std::sort(times.begin(), times.end());
    return times;
  }

  std::vector<double> old_;
  std::vector<double> new_;
};

}  // namespace

RankTest rank_test(const std::vector<double>& old_ms, const std::vector<double>& new_ms) {
  const LogRatios ratios(old_ms, new_ms);
  const auto pairs = static_cast<double>(old_ms.size() * new_ms.size());
  // The normal approximation, with no allowance for ties, errs on the side of "unsure".
  const double deviation =
      std::sqrt(pairs * static_cast<double>(old_ms.size() + new_ms.size() + 1) / 12);
  const double faster_pairs = (ratios.count_up_to(0) + ratios.count_up_to(-1e-12)) / 2;
  const double z = std::max(0.0, std::abs(faster_pairs - pairs / 2) - 0.5) / deviation;

  const double middle = (pairs + 1) / 2;
  RankTest test{
      std::exp((ratios.at_rank(std::floor(middle)) + ratios.at_rank(std::ceil(middle))) / 2),
      std::nullopt, std::erfc(z / std::sqrt(2.0))};
  if (const double rank = std::floor(pairs / 2 - 1.96 * deviation); rank >= 1) {
    test.interval = {std::exp(ratios.at_rank(rank)), std::exp(ratios.at_rank(pairs + 1 - rank))};
  }
  return test;
}

double discovery_cutoff(std::vector<double> p_values) {
  std::sort(p_values.begin(), p_values.end());
  const double step = 0.05 / static_cast<double>(std::max<std::size_t>(p_values.size(), 1));
  for (std::size_t rank = p_values.size(); rank > 0; --rank) {
    if (p_values[rank - 1] <= step * static_cast<double>(rank)) return p_values[rank - 1];
  }
  return 0;
}

}  // namespace histofw
