#include <algorithm>
#include <cmath>

#include "report/comparison.hpp"
#include "support/random.hpp"
#include "tests/report/made_up.hpp"

namespace histofw::test {
namespace {

// Bell-shaped with a deviation of `noise`, and one sample in twenty is far too slow.
std::vector<double> noisy_times(Random& random, double ms, double noise, std::size_t count) {
  std::vector<double> times(count);
  for (double& time : times) {
    const double bell = 2 * (random.fraction() + random.fraction() + random.fraction() - 1.5);
    time = ms * std::exp(noise * bell) * (random.below(20) == 0 ? 1.5 : 1);
  }
  return times;
}

std::vector<Record> noisy_run(Random& random, double noise, std::size_t samples,
                              double first_ms = 1) {
  std::vector<Record> run;
  for (std::int64_t index = 0; index < 30; ++index) {
    Record& record = run.emplace_back();
    record.status = Status::ok;
    record.params["index"] = index;
    record.ms["kernel"].samples = noisy_times(random, index == 0 ? first_ms : 1, noise, samples);
  }
  return run;
}

Record steady(const std::string& algorithm, double ms) {
  Random random(7);
  return made_up(algorithm, noisy_times(random, ms, 0.002, 20));
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(report_compare, ResultsSandbox)

BOOST_AUTO_TEST_CASE(equal_distributions_raise_few_false_alarms_over_a_file) {
  Random random(1);
  for (const auto& [noise, samples, threshold] :
       {std::tuple{0.02, 20, 0.03}, {0.3, 20, 0.03}, {0.3, 6, 0.03}, {0.1, 50, 0.0}}) {
    int alarms = 0;
    for (int file = 0; file < 200; ++file) {
      const std::vector<Record> before = noisy_run(random, noise, samples);
      alarms += compare_runs(before, noisy_run(random, noise, samples), threshold).has_regression();
    }
    BOOST_TEST_MESSAGE("false alarms in 200 files: " << alarms);
    BOOST_TEST(alarms < 10);
  }
}

BOOST_AUTO_TEST_CASE(one_case_that_is_a_tenth_slower_is_found) {
  Random random(2);
  int found = 0;
  for (int file = 0; file < 200; ++file) {
    const std::vector<Record> before = noisy_run(random, 0.02, 20);
    found += compare_runs(before, noisy_run(random, 0.02, 20, 1.1), 0.03).cases[0].verdict ==
             Verdict::slower;
  }
  BOOST_TEST_MESSAGE("found in 200 files: " << found);
  BOOST_TEST(found >= 195);
}

BOOST_AUTO_TEST_CASE(the_ratio_is_the_median_pair_and_its_interval_covers_the_truth) {
  Random random(3);
  int covered = 0;
  for (int trial = 0; trial < 400; ++trial) {
    const std::vector<double> before = noisy_times(random, 1, 0.1, 5 + random.below(20));
    const std::vector<double> after = noisy_times(random, 2, 0.1, 5 + random.below(20));
    std::vector<double> pairs;
    for (const double old_ms : before) {
      for (const double new_ms : after) pairs.push_back(std::log(new_ms / old_ms));
    }
    const RankTest test = rank_test(before, after);
    BOOST_TEST(std::abs(std::log(test.ratio) - median_of(pairs)) < 1e-8);
    covered += test.interval.value().low <= 2 && 2 <= test.interval.value().high;
  }
  BOOST_TEST((covered >= 372 && covered <= 396));
  // U is 0 of 25 pairs, so z is 12 / sqrt(25 * 11 / 12).
  BOOST_TEST(std::abs(rank_test({1, 2, 3, 4, 5}, {6, 7, 8, 9, 10}).p_value - 0.012186) < 1e-6);
  BOOST_TEST(rank_test({0, 0, 0, 0}, {0, 0, 0, 0}).p_value == 1);
}

BOOST_AUTO_TEST_CASE(drift_one_sample_and_a_clock_tick_are_unsure) {
  std::vector<double> drifting(100, 1.2);
  std::fill_n(drifting.begin(), 30, 1.0);
  const std::vector before = {made_up("drift", std::vector(100, 1.0)), made_up("once", {1}),
                              steady("tick", 0.004)};
  const std::vector after = {made_up("drift", drifting), made_up("once", {2}),
                             steady("tick", 0.0045)};
  BOOST_TEST(compare_runs(before, after, 0.03).count(Verdict::unsure) == 3);
}

BOOST_AUTO_TEST_CASE(gives_each_case_its_verdict) {
  store("old", {steady("a", 1), steady("b", 1), steady("c", 1), steady("gone", 1)});
  store("new", {steady("added", 1), steady("c", 1.01), steady("b", 0.5), steady("a", 1.1)});
  const Ran ran = histofw("compare old new");
  BOOST_TEST(exited_with(ran, 3));
  BOOST_TEST(ran.err.empty());
  BOOST_TEST(shell("histofw compare old new | awk 'NR > 1 && NF {print $1, $NF}'").out ==
             "a slower\nb faster\nc same\ngone OLD\nadded NEW\nREGRESSION: NEW\n");
  BOOST_TEST(contains(ran.out, " 1.100  1.09"));
  BOOST_TEST(exited_with(histofw("compare old new --threshold 15%"), 0));
  BOOST_TEST(exited_with(histofw("compare old new --threshold 15"), 0));
  BOOST_TEST(exited_with(histofw("compare old old"), 0));
}

BOOST_AUTO_TEST_CASE(a_case_that_now_fails_is_a_regression_and_a_skip_is_not) {
  store("ok", {steady("a", 1)});
  store("wrong/1", {ended_as(Status::wrong, "bin 3 is off", steady("a", 1))});
  store("wrong/2", {steady("a", 1)});
  store("skipped", {ended_as(Status::skipped, "no GPU", steady("a", 1))});
  const Ran ran = histofw("compare ok wrong");
  BOOST_TEST(exited_with(ran, 3));
  BOOST_TEST(contains(ran.out, "a: bin 3 is off"));
  BOOST_TEST(contains(histofw("compare wrong ok").out, "1 now works"));
  BOOST_TEST(exited_with(histofw("compare ok skipped"), 0));
  BOOST_TEST(contains(histofw("compare ok skipped").out, "No times to compare"));
}

BOOST_AUTO_TEST_CASE(warns_of_other_machines_and_inputs) {
  Record moved = steady("a", 2);
  moved.machine["gpu"] = "Card B";
  moved.checksums["input"] = "5678";
  moved.limits["deviceRead"] = 800;
  store("old", {steady("a", 1)});
  store("new", {moved});
  const Ran ran = histofw("compare old new");
  BOOST_TEST(contains(ran.err, "gpu is 'Card A' in OLD and 'Card B' in NEW"));
  BOOST_TEST(contains(ran.err, "ran on other data"));
  BOOST_TEST(contains(ran.err, "deviceRead limit is 1000 GB/s in OLD and 800.0 in NEW"));
  store("both", {steady("a", 1), moved});
  BOOST_TEST(contains(histofw("compare old both").out, "No regression: 1 same, 1 only in NEW"));
}

BOOST_AUTO_TEST_CASE(bad_usage_is_refused) {
  store("a", {steady("a", 1)});
  store("b", {steady("b", 1)});
  BOOST_TEST(refused_with(histofw("compare a"), "OLD and NEW"));
  BOOST_TEST(refused_with(histofw("compare a a --threshold 0.05"), "a percentage"));
  BOOST_TEST(exited_with(histofw("compare a b"), 1));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
