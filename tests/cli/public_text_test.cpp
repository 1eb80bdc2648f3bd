#include "support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(cli_public_text, Sandbox, *needs_test_data())

BOOST_AUTO_TEST_CASE(the_courses_lorem_ipsum_has_its_known_counts) {
  const std::string file = shell_word(test_data("text/lorem_small.txt").string());
  const std::string saved = histofw("--algorithm simd --samples 1 --save - " + file).out;
  BOOST_TEST(contains(saved, "\n32\t9679\n"));
  BOOST_TEST(contains(saved, "\n101\t6257\n"));
  BOOST_TEST(shell("histoText -o - -i " + file).out.starts_with(" :9679\n"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
