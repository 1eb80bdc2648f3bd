// The shift workload as a user meets it.
#include "tests/support/sandbox.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(shift_command, Sandbox)

BOOST_AUTO_TEST_CASE(no_carry_reaches_the_next_byte) {
  write("in", std::string("\xff\x00\xfe\x7fHAL", 7));
  BOOST_TEST(histofw("--workload shift --samples 2 --save - in").out ==
             std::string("\x00\x01\xff\x80IBM", 7));
}

BOOST_AUTO_TEST_CASE(any_shift_is_taken_modulo_256) {
  write("in", "IBM");
  for (const std::string shift : {"-1", "255", "511", "-257"}) {
    BOOST_TEST(histofw("--workload shift --samples 1 --save - in --shiftBy " + shift).out == "HAL");
  }
}

BOOST_AUTO_TEST_CASE(doubles_the_file_and_counts_bytes_both_ways) {
  write("in", "abc");
  BOOST_TEST(histofw("--workload shift --samples 1 --doublings 2 --save - --output out in").out ==
             "bcdbcdbcdbcd");
  BOOST_TEST(records("out").at(0).work_bytes == 24);
}

BOOST_AUTO_TEST_CASE(an_empty_file_gives_an_empty_one) {
  write("in", "");
  BOOST_TEST(exited_with(histofw("--workload shift --samples 2 --doublings 50 --save out in"), 0));
  BOOST_TEST(read("out").empty());
}

BOOST_AUTO_TEST_CASE(too_many_doublings_are_refused_at_once) {
  write("in", "abc");
  BOOST_TEST(
      refused_with(histofw("--workload shift --doublings 50 in"), "with doublings 50 needs"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
