// histofw report --update
#include <boost/algorithm/string/replace.hpp>

#include "tests/report/made_up.hpp"

namespace histofw::test {

struct MarkedFiles : ResultsSandbox {
  const std::string opening = "<!-- histofw table: results/my run 2 -->\n";
  const std::string closing = "<!-- /histofw table -->\n";
  const std::string table =
      "\n**Second**\n\n| algorithm | kernel ms |\n| --- | ---: |\n| atomic_shm | 2.000 |\n\n"
      "Measured on Card A with Chip (4 cores).\n\n";

  MarkedFiles() {
    Record record = made_up("atomic_shm", {2});
    record.tables.resize(2);
    record.tables[1].title = "Second";
    store("docs/results/my run", {record});
  }
};

BOOST_FIXTURE_TEST_SUITE(report_update, MarkedFiles)

BOOST_AUTO_TEST_CASE(rewrites_only_the_table_and_keeps_line_ends_and_bom) {
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    const auto saved = [&](const std::string& between) {
      return boost::replace_all_copy("\xEF\xBB\xBF" + opening + between + closing + "\nend", "\n",
                                     line_end);
    };
    write("docs/a.md", saved("old\n"));
    BOOST_TEST(exited_with(histofw("report --update docs/a.md"), 0));
    BOOST_TEST(read("docs/a.md") == saved(table));
  }
}

BOOST_AUTO_TEST_CASE(check_fails_on_drift_and_changes_nothing) {
  write("docs/a.md", opening + table + closing);
  write("docs/b.md", "\n" + opening + closing);
  BOOST_TEST(exited_with(histofw("report --check --update docs/a.md"), 0));
  BOOST_TEST(
      refused_with(histofw("report --check --update docs/*.md"), "docs/b.md:2: the table differs"));
  BOOST_TEST(read("docs/b.md") == "\n" + opening + closing);
  BOOST_TEST(exited_with(histofw("report --update docs/a.md --update docs/b.md"), 0));
  BOOST_TEST(exited_with(histofw("report --check --update docs/*.md"), 0));
}

BOOST_AUTO_TEST_CASE(a_marker_without_a_number_gets_the_overview) {
  write("a.md", "<!--Histofw table:docs/results/my run-->\n" + closing);
  BOOST_TEST(exited_with(histofw("report --update a.md"), 0));
  BOOST_TEST(contains(read("a.md"), "| algorithm | setup ms | prepare ms | kernel ms |"));
}

BOOST_AUTO_TEST_CASE(markers_in_code_are_left_alone) {
  const std::string code = "````md\n```\n" + opening + "````\n~~~\n" + closing + "~~~\n\n    " +
                           opening + "```inline```\n";
  write("docs/a.md", code + opening + closing);
  BOOST_TEST(exited_with(histofw("report --update docs/a.md"), 0));
  BOOST_TEST(read("docs/a.md") == code + opening + table + closing);
}

BOOST_AUTO_TEST_CASE(a_bad_marker_is_named_and_no_file_changes) {
  write("docs/a.md", opening + closing);
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {opening + "prose\n", "b.md:1: this table lacks"},
           {opening + "prose\n" + opening + closing, "b.md:1: this table lacks"},
           {"\n" + closing, "b.md:2: this marker closes no table"},
           {"<!-- histofw table: results/my run 3 -->\n" + closing, "has no table 3"},
           {"<!-- histofw table: results/my run 0 -->\n" + closing, "has no table 0"},
           {"<!-- histofw table results -->\n" + closing, "write the marker as"},
           {"<!-- histofw table: gone -->\n" + closing, "docs/gone"}}) {
    write("docs/b.md", text);
    BOOST_TEST(refused_with(histofw("report --update docs/a.md docs/b.md"), cause));
    BOOST_TEST(read("docs/a.md") == opening + closing);
    BOOST_TEST(read("docs/b.md") == text);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
