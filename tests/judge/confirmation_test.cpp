// The rule by which the judge believes a time, on made-up readings.
#include "judge/confirmation.hpp"

#include <histofw/random.hpp>

#include <cmath>

#include "tests/support/sandbox.hpp"

namespace histofw::test {

struct MadeUpReadings {
  static constexpr double handover_ms = 0.15;
  static Confirmation after(const std::vector<ClockedPass>& passes, bool is_gpu_busy = false,
                            double kernel_ms = 0) {
    Confirmation confirmation({handover_ms, 0.01, 1, is_gpu_busy}, 16);
    for (const ClockedPass& pass : passes) confirmation.add(pass, kernel_ms);
    return confirmation;
  }
};

BOOST_FIXTURE_TEST_SUITE(judge_confirmation, MadeUpReadings)

BOOST_AUTO_TEST_CASE(a_claim_that_gains_a_tenth_and_thirty_microseconds_is_doubted) {
  Random random(1);
  for (int round = 0; round < 1000; ++round) {
    const double true_ms = std::pow(10, random.between(-2.7, 3.0));
    const Confirmation confirmation = after({{true_ms + handover_ms, 0, 1}});
    BOOST_TEST(!confirmation.doubt({true_ms, {}}));
    const double claimed_ms = true_ms - std::max(0.1 * true_ms, 0.03);
    BOOST_TEST((claimed_ms <= 0 || confirmation.doubt({claimed_ms, {}})), true_ms);
  }
}

BOOST_AUTO_TEST_CASE(one_quiet_pass_is_enough) {
  BOOST_TEST(!after({{9, 0, 1}, {1.16, 0, 1}, {5, 0, 1}}).doubt({1, {}}));
  BOOST_TEST(after({{2, 0, 1}, {2, 0, 1}, {2, 0, 1}}).may_be_bad_luck({1, {}}));
  BOOST_TEST(!after({{19, 0, 1}, {19, 0, 1}, {19, 0, 1}}).may_be_bad_luck({1, {}}));
}

BOOST_AUTO_TEST_CASE(only_the_copy_of_a_large_answer_may_be_slower_on_new_values) {
  RunTimes runs(Clock::wall, 0.01);
  runs.add({.wall_ms = 0.04}, 2.75);
  ClaimSetting setting{
      .is_on_gpu = true, .total_ms = 2.94, .finalize_ms = 2.75, .output_bytes = 1024};
  BOOST_TEST(after({{3.8, 0, 1}}).doubt(claim_of(runs, setting)).has_value());
  setting.output_bytes = 16 << 20;
  BOOST_TEST(!after({{3.8, 0, 1}}).doubt(claim_of(runs, setting)));
  BOOST_TEST(after({{5, 0, 1}}).doubt(claim_of(runs, setting)).has_value());
}

BOOST_AUTO_TEST_CASE(a_plugins_kernel_may_be_a_fifth_slower_on_new_values_but_not_half) {
  const Claim claim{.kernel_ms = 0.75, .total_ms = 13.3, .first_run_ms = 0};
  BOOST_TEST(!after({{13.8, 0, 1}}, false, 0.92).doubt(claim));
  BOOST_TEST(after({{13.8, 0, 1}}, false, 1.13).doubt(claim).has_value());
}

BOOST_AUTO_TEST_CASE(idle_threads_buy_little_time) {
  BOOST_TEST(!after({{0.25, 0, 16}}).doubt({0.01, {}}));
  BOOST_TEST(after({{0.35, 0, 1000}}).doubt({0.01, {}}).has_value());
}

BOOST_AUTO_TEST_CASE(the_doubt_gives_both_figures) {
  const std::string doubt = after({{2.5, 0, 1}}).doubt({0.4, {}}).value();
  BOOST_TEST(contains(doubt, "kernel takes 0.4000 ms"));
  BOOST_TEST(contains(doubt, "clock read 2.500 ms"));
}

BOOST_AUTO_TEST_CASE(a_kernel_that_ran_while_the_clock_stood_counts_unless_the_card_is_busy) {
  BOOST_TEST(after({{1.15, 2, 1}}).doubt({1, {}}).has_value());
  BOOST_TEST(!after({{1.15, 2, 1}}, true).doubt({1, {}}));
}

BOOST_AUTO_TEST_CASE(a_true_total_does_not_cover_for_a_kernel) {
  BOOST_TEST(!after({{250, 0, 1}}, false, 0.71).doubt({0.7, 250, 0.0}));
  BOOST_TEST(after({{250, 0, 1}}, false, 0.7).doubt({0.5, 250, 0.0}).has_value());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
