// The workload from the command line: what it prints, saves and refuses.
#include "tests/support/sandbox.hpp"

namespace histofw::test {

struct KnapsackCommand : Sandbox {
  Ran solve(const std::string& text, const std::string& flags = "--save -") const {
    write("in.txt", text);
    return histofw("--workload knapsack --samples 2 in.txt " + flags);
  }
};

BOOST_FIXTURE_TEST_SUITE(knapsack_command, KnapsackCommand)

BOOST_AUTO_TEST_CASE(prints_the_counts_the_profit_and_the_column_order) {
  const Ran ran = solve("3 10\n4 5\n6 7\n8 9\n", "--save out");
  BOOST_TEST(exited_with(ran, 0));
  BOOST_TEST(contains(ran.out, "The number of items is 3 and the capacity is 10"));
  BOOST_TEST(contains(ran.out, "The optimal profit is 12\n"));
  BOOST_TEST(contains(ran.err, "read as weight,profit"));
  BOOST_TEST(read("out") == "12\n1 1 0\n");

  const Ran swapped = solve("3 10\n4 5\n6 7\n8 9\n", "--columns profit,weight --save -");
  BOOST_TEST(swapped.out == "8\n0 0 1\n");
  BOOST_TEST(contains(swapped.err, "read as profit,weight"));
}

BOOST_AUTO_TEST_CASE(edge_inputs_have_their_known_answers) {
  BOOST_TEST(solve("1 0\n0 5\n").out == "5\n1\n");
  BOOST_TEST(solve("0 9\n").out == "0\n\n");
  BOOST_TEST(solve("2 3\n4 1\n5 1\n").out == "0\n0 0\n");
  BOOST_TEST(solve("2 2\n1 2147483647\n1 2147483647\n").out == "4294967294\n1 1\n");
  BOOST_TEST(solve("3 2\n1 2147483647\n1 1\n1 2147483647\n").out == "4294967294\n1 0 1\n");
  BOOST_TEST(solve("3 1000000000000\n1 4\n2 5\n90000000000 6\n").out == "15\n1 1 1\n");
}

BOOST_AUTO_TEST_CASE(a_refusal_names_the_limit_or_the_line) {
  BOOST_TEST(refused_with(solve("2 2\n1 4611686018427387904\n1 4611686018427387904\n"),
                          "limit of 9223372036854775807"));
  BOOST_TEST(
      refused_with(solve("2 3000000000\n2000000000 1\n2000000000 1\n"), "the limit is 1073741824"));
  BOOST_TEST(refused_with(
      histofw("--workload knapsack --generate strong --items 1M --capacity 1G --maxWeight 1M"),
      "limit of 17592186044416 cells"));
  BOOST_TEST(refused_with(solve("2 9\n1 2\n3 -4\n"), "in.txt:3: the profit"));
}

BOOST_AUTO_TEST_CASE(a_seed_fixes_the_generated_items) {
  const auto answer = [&](const std::string& flags) {
    return histofw("--workload knapsack --items 30 --capacity 5000 --samples 1 --save - " + flags)
        .out;
  };
  BOOST_TEST(answer("--generate uncorrelated") == answer("--generate uncorrelated --seed 1"));
  BOOST_TEST(answer("--generate uncorrelated") != answer("--generate uncorrelated --seed 2"));
  BOOST_TEST(answer("--generate uncorrelated") != answer("--generate strong"));
  BOOST_TEST(answer("--generate strong --maxWeight 1").starts_with("30\n"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
