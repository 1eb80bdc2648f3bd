#include "tests/knapsack/known_answers.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(knapsack_gpu_known, Sandbox, *needs_gpu() * needs_test_data())

BOOST_AUTO_TEST_CASE(every_gpu_plugin_finds_the_known_optima) {
  expect_known_optima(*this, "[knapAlgo, knapAlgoOptSmallN, knapAlgoOpt2, tiled]", 4);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
