// Other people's graphs, and the ranks that they publish.
#include "tests/pagerank/graphs.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(pagerank_public_data, GraphSandbox, *needs_test_data())

BOOST_AUTO_TEST_CASE(serial_gives_the_published_ranks) { expect_published_ranks("serial"); }

BOOST_AUTO_TEST_CASE(reads_a_snap_graph) {
  const auto named = pagerank::read_graph(test_data("graphs/p2p-Gnutella08.txt"), "g", false);
  BOOST_TEST(named.graph.nodes() == 6301);
  BOOST_TEST(named.graph.edges() == 20777);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
