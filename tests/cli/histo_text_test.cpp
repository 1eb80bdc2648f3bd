#include <algorithm>

#include "tests/support/sandbox.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(cli_histo_text, Sandbox)

BOOST_AUTO_TEST_CASE(writes_the_68_lines) {
  write("in.txt", "\xEF\xBB\xBFHello, h$*\r\n\t\xC3\xA9~\x7F:");
  BOOST_TEST(exited_with(shell("histoText -i in.txt -o out.csv"), 0));
  const std::string lines = read("out.csv");
  BOOST_TEST(std::count(lines.begin(), lines.end(), '\n') == 68);
  BOOST_TEST(lines.starts_with(" :1\n!:0\n\":0\n#:0\n%:0\n&:0\n':0\n(:0\n):0\n+:0\n,:1\n"));
  BOOST_TEST(contains(lines, "9:0\n::1\n"));
  BOOST_TEST(contains(lines, "@:0\n[:0\n"));
  BOOST_TEST(contains(lines, "`:0\na:0\nb:0\nc:0\nd:0\ne:1\nf:0\ng:0\nh:2\ni:0\nj:0\nk:0\nl:2\n"));
  BOOST_TEST(lines.ends_with("}:0\n~:1\n$*:2\n"));
}

BOOST_AUTO_TEST_CASE(an_empty_input_counts_nothing) {
  BOOST_TEST(shell("histoText -i - -o - | grep -c ':0$'").out == "68\n");
}

BOOST_AUTO_TEST_CASE(files_and_pipes_agree_around_the_chunk_size) {
  for (const std::string bytes : {"67108863", "67108864", "134217729"}) {
    const Ran ran = shell("head -c " + bytes + " /dev/zero | tr '\\0' Q | tee in.txt | " +
                          "histoText -i - -o - | grep ^q; histoText -i in.txt -o - | grep ^q");
    BOOST_TEST(ran.out == "q:" + bytes + "\nq:" + bytes + "\n");
  }
}

BOOST_AUTO_TEST_CASE(an_error_leaves_the_output_as_it_was) {
  write("in.txt", "text");
  write("out.csv", "before");
  BOOST_TEST(refused_with(shell("histoText -i missing -o out.csv"), "cannot open 'missing'"));
  BOOST_TEST(refused_with(shell("histoText -i . -o out.csv"), "is a folder"));
  BOOST_TEST(refused_with(shell("histoText -i in.txt -o out.csv --algorithm smid"), "'simd'"));
  BOOST_TEST(refused_with(shell("histoText -i in.txt -o no/out.csv"), "cannot write 'no/out.csv'"));
  BOOST_TEST(refused_with(shell("histoText -o out.csv"), "'--input' is required"));
  BOOST_TEST(
      refused_with(shell("ln out.csv link; histoText -i link -o out.csv"), "both the input"));
  BOOST_TEST(refused_with(shell("histoText -i - -o out.csv <out.csv"), "both the input"));
  BOOST_TEST(shell("ulimit -f 0; histoText -i in.txt -o out.csv").code == 1);
  BOOST_TEST(read("out.csv") == "before");
  BOOST_TEST(shell("ls -A").out == "in.txt\nlink\nout.csv\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
