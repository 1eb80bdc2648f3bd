#include "tests/pagerank/graphs.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(pagerank_gpu_public_data, GraphSandbox, *needs_test_data() * needs_gpu())

BOOST_AUTO_TEST_CASE(each_plugin_gives_the_published_ranks) {
  for (const std::string algorithm : {"thread_per_node", "cusparse", "balanced"}) {
    BOOST_TEST_CONTEXT(algorithm) { expect_published_ranks(algorithm); }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
