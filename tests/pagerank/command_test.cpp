// Ranks that can be worked out on paper, and what the command prints.
#include "tests/pagerank/graphs.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(pagerank_command, GraphSandbox)

BOOST_AUTO_TEST_CASE(converges_to_the_known_ranks) {
  const std::map<std::string, Ranks> known = {
      {"0 1\n1 2\n", {{0, .184417}, {1, .341171}, {2, .474412}}},
      {"1 0\n2 0\n", {{0, .574468}, {1, .212766}, {2, .212766}}},
      {"0 1\n0 1\n0 2\n", {{0, .259740}, {1, .370130}, {2, .370130}}},
      {"0 2\n", {{0, .350877}, {2, .649123}}}};
  for (const auto& [edges, ranks] : known) {
    write("g", edges);
    expect_ranks(ranks_by("serial", "--iterations 100 g"), ranks, 1e-6);
  }
}

BOOST_AUTO_TEST_CASE(obeys_damping_dangling_and_undirected) {
  write("g", "0 1\n");
  const std::string once = "--iterations 1 --damping 0.5 g ";
  expect_ranks(ranks_by("serial", once), {{0, .375}, {1, .625}}, 0);
  expect_ranks(ranks_by("serial", once + "--dangling drop"), {{0, .25}, {1, .5}}, 0);
  expect_ranks(ranks_by("serial", once + "--undirected"), {{0, .5}, {1, .5}}, 0);
}

BOOST_AUTO_TEST_CASE(saves_the_ids_of_the_file_in_order_even_if_renumbered) {
  write("g", "18446744073709551615,5,0.25\n");
  for (const std::string flag : {"", "--renumber"}) {
    const Ran ran =
        histofw("--workload pagerank g --samples 1 --iterations 1 --damping 0.5 --save - " + flag);
    BOOST_TEST(ran.out == "5\t0.625\n18446744073709551615\t0.375\n");
    BOOST_TEST(contains(ran.err, "weights and other columns (first on line 1) are ignored"));
  }
}

BOOST_AUTO_TEST_CASE(bad_input_gets_one_line) {
  write("g", "0 1\n1 x\n");
  BOOST_TEST(refused_with(histofw("--workload pagerank g"), "g:2: 'x' is no node id"));
  BOOST_TEST(refused_with(histofw("--workload pagerank --generate rmat --nodes 1G --degree 2"),
                          "has 2147483648 edges; the limit is 2147483647"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
