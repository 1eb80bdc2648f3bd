#include "tests/report/made_up.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(report_locale, ResultsSandbox, *needs_program("localedef"))

BOOST_AUTO_TEST_CASE(decimal_commas_change_no_file) {
  store("r", made_up_grid());
  // Few machines have such a locale, so the test makes one. It has only numbers, hence -c.
  write("comma.src",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  shell("localedef -c -i ./comma.src ./comma");
  const std::string comma = "env -u LC_ALL LOCPATH=\"$PWD\" LANG=C LC_NUMERIC=comma ";
  BOOST_TEST_REQUIRE(shell(comma + "printf %.1f 2").out == "2,0");
  BOOST_TEST(
      exited_with(shell("histofw report r --output a >a.txt && " + comma +
                        "histofw report r --output b >b.txt && diff -r a b && diff a.txt b.txt"),
                  0));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
