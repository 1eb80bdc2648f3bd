#include "tests/knapsack/known_answers.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(knapsack_known, Sandbox, *needs_test_data())

BOOST_AUTO_TEST_CASE(serial_finds_the_known_optima) { expect_known_optima(*this, "[serial]", 1); }

BOOST_AUTO_TEST_CASE(a_file_of_pisingers_needs_the_flag) {
  const std::string file = shell_word(test_data("knapsack/knapPI_1_100_1000_1").string());
  const Ran ran = histofw("--workload knapsack " + file);
  BOOST_TEST(refused_with(ran, ":102: "));
  BOOST_TEST(contains(ran.err, "--columns profit,weight"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
