#include "tests/report/made_up.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(report_charts, ResultsSandbox, *needs_program("gnuplot"))

BOOST_AUTO_TEST_CASE(draws_each_kind_with_its_units) {
  store("r", made_up_grid());
  BOOST_TEST(exited_with(histofw("report r"), 0));
  BOOST_TEST(shell("ls r/charts").out ==
             "heat-1.svg\nphases-1.svg\nthroughput-1.svg\nthroughput-2.svg\n");
  BOOST_TEST(contains(read("r/charts/phases-1.svg"), ">100 ms<"));
  BOOST_TEST(contains(read("r/charts/phases-1.svg"), ">1.250<"));
  BOOST_TEST(contains(read("r/charts/throughput-1.svg"), ">kernel GB/s<"));
  BOOST_TEST(contains(read("r/charts/throughput-1.svg"), ">deviceRead limit<"));
  BOOST_TEST(contains(read("r/charts/heat-1.svg"), "Best (framed): 800.0 GB/s"));
  BOOST_TEST(contains(read("r/report.md"), "](charts/heat-1.svg)"));
}

BOOST_AUTO_TEST_CASE(names_stay_text) {
  store("r", made_up_grid("<b>`pwd`'%n&#x0;^1", awkward_name));
  BOOST_TEST(exited_with(histofw("report r"), 0));
  for (const std::string kind : {"phases", "throughput", "heat"}) {
    BOOST_TEST(contains(read("r/charts/" + kind + "-1.svg"), ">&lt;b&gt;`pwd`'%n&amp;#x0;^1"));
    BOOST_TEST(occurrences(read("r/charts/" + kind + "-1.svg"), "<script") == 0);
  }
}

BOOST_AUTO_TEST_CASE(files_and_generated_inputs_share_an_axis_that_names_each) {
  std::vector<Record> inputs(4, made_up("one", {1}));
  const std::vector<std::string> names = {"inputs/long_name.txt", "uniform", "constant", "skewed"};
  for (std::size_t index = 0; index < names.size(); ++index) {
    inputs[index].input = {{index == 0 ? "file" : "generate", names[index]}};
  }
  store("r", inputs);
  BOOST_TEST(exited_with(histofw("report r"), 0));
  for (const std::string& name : names)
    BOOST_TEST(contains(read("r/charts/throughput-1.svg"), ">" + name + "<"));
}

BOOST_AUTO_TEST_CASE(many_inputs_get_few_charts_and_old_ones_go) {
  std::vector<Record> many;
  for (std::int64_t input = 0; input < 108; ++input) {
    many.push_back(made_up("one", {1 + static_cast<double>(input)}));
    many.back().input = {{"nodes", 1024 << input / 18}, {"degree", 2 + input % 18}};
  }
  store("r", many);
  write("r/charts/mine.svg", "");
  BOOST_TEST(exited_with(histofw("report r"), 0));
  BOOST_TEST(contains(read("r/report.html"), "These are 13 of 133 possible charts"));
  store("r", {many.front()});
  BOOST_TEST(exited_with(histofw("report r"), 0));
  BOOST_TEST(shell("ls r/charts").out == "mine.svg\nphases-1.svg\n");
}

BOOST_AUTO_TEST_CASE(equal_times_and_zero_times_can_be_drawn) {
  for (const double ms : {0.0, 1.0}) {
    std::vector<Record> flat = made_up_grid();
    for (Record& record : flat) {
      for (auto& phase : record.ms) phase.second = Timing::of({ms});
    }
    store("r", flat);
    BOOST_TEST(contains(histofw("report r").err, "and charts/"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
