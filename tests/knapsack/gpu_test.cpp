// What the GPU plugins promise beyond a right answer.
#include "tests/support/sandbox.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(knapsack_gpu, Sandbox, *needs_gpu())

BOOST_AUTO_TEST_CASE(past_its_bound_small_n_points_to_opt2_which_solves_it) {
  const Ran ran = histofw(
      "--workload knapsack --generate strong --items 200 --capacity 30000 --samples 2 "
      "--boundaryBytes 100k --set 'algorithm=[knapAlgoOptSmallN, knapAlgoOpt2]' --output out");
  BOOST_TEST(exited_with(ran, 0));
  const std::vector<Record> results = records("out");
  BOOST_REQUIRE(results.size() == 2);
  BOOST_TEST(results[0].status == Status::skipped);
  BOOST_TEST(contains(results[0].message, "knapAlgoOpt2"));
  BOOST_TEST(results[1].status == Status::ok);
}

BOOST_AUTO_TEST_CASE(tiled_counts_each_cell_once) {
  const Ran ran = histofw(
      "--workload knapsack --generate strong --items 400 --capacity 150000 --samples 1 "
      "--algorithm tiled --set 'trim=[false, true]' --output out");
  BOOST_TEST(exited_with(ran, 0));
  const std::vector<Record> results = records("out");
  BOOST_REQUIRE(results.size() == 2);
  BOOST_TEST(results[0].sections.at("rootFill").items == 400U * 150001);
  BOOST_TEST(results[1].sections.at("rootFill").items < 400U * 150001 / 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
