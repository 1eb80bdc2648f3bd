#include <boost/algorithm/string/erase.hpp>
#include <random>
#include <span>

#include "tests/report/made_up.hpp"

namespace histofw::test {

struct ChartSandbox : ResultsSandbox {
  // The words of a chart in r/charts, each with a bar before and after it.
  std::string words_of(const std::string& chart) const {
    const std::string svg = boost::erase_all_copy(read("r/charts/" + chart + ".svg"), "</tspan>");
    std::string words = "|";
    for (std::size_t end = svg.find("</text>"); end != std::string::npos;
         end = svg.find("</text>", end + 1)) {
      const std::size_t start = svg.rfind('>', end) + 1;
      words += svg.substr(start, end - start) + '|';
    }
    return words;
  }

  // The charts that it draws.
  std::string report_with(const std::string& flags = "") const {
    BOOST_TEST(exited_with(histofw("report r " + flags), 0));
    return shell("cd r/charts && echo *").out;
  }

  // "mine" takes 1 ms, and "cub" as many as `size` has MiB.
  static std::vector<Record> two_by_size() {
    std::vector<Record> made;
    for (const std::int64_t mebi : {1, 16, 256}) {
      made.push_back(made_up("mine", {1}));
      made.push_back(made_up("cub", {static_cast<double>(mebi)}));
      for (Record& record : std::span(made).last(2)) record.input = {{"size", mebi << 20}};
    }
    return made;
  }
};

BOOST_FIXTURE_TEST_SUITE(report_charts, ChartSandbox, *needs_program("gnuplot"))

BOOST_AUTO_TEST_CASE(one_input_gets_kernel_beside_total_with_each_winner_named) {
  Record streaming = made_up("overlap", {40});
  streaming.ms["total"] = Timing::of({41});
  store("r", {made_up("shared", {0.671}), streaming});
  BOOST_TEST(report_with() == "bars-1.svg phases-1.svg\n");
  for (const char* part : {"|shared has the fastest kernel, overlap wins end to end|",
                           "|kernel time: shared wins|", "|total time: overlap wins|", "|671 µs|"})
    BOOST_TEST(contains(words_of("bars-1"), part));
  BOOST_TEST(contains(read("r/report.md"), "](charts/bars-1.svg)"));

  store("r", {made_up("a", {1, 1.1, 1.2}), made_up("b", {1.05, 1.15, 1.25})});
  report_with();
  BOOST_TEST(!contains(words_of("bars-1"), "kernel time: "));
}

BOOST_AUTO_TEST_CASE(an_experiment_stores_its_charts_and_draws_only_those) {
  write("e.yaml",
        "input: {generate: uniform, size: [2k, 4k, 64k]}\nalgorithm: serial\nsamples: 1\n"
        "chart:\n  - {title: Mine, x: size, value: {rate: throughput}, logY: true, logX: false}\n"
        "  - {x: size, kind: Bars, where: {size: [2k, 4k]}}\n");
  BOOST_TEST(exited_with(histofw("--experiment e.yaml --output r && rm -r r/charts"), 0));
  BOOST_TEST(report_with() == "bars-1.svg lines-1.svg\n");
  for (const char* part : {"|Mine|", "|rate (logarithmic)|", "|size|", "|64k|"})
    BOOST_TEST(contains(words_of("lines-1"), part));
  BOOST_TEST((contains(words_of("bars-1"), "|size=4k|") && !contains(words_of("bars-1"), "64k")));
}

BOOST_AUTO_TEST_CASE(report_takes_a_chart_as_keys_or_as_a_file) {
  store("r", two_by_size());
  write("c.yaml",
        "\xEF\xBB\xBFname: x\r\nChart:\r\n  X: Size\r\n  value: speedup\r\n  baseline: cub\r\n  "
        "kind: bars\r\n");
  for (const char* chart : {"c.yaml", "'x: size, value: speedup, baseline: cub, kind: bars'",
                            "'[{x: input.size, value: speedup, baseline: cub, kind: bars}]'"}) {
    BOOST_TEST(report_with(std::string("--chart ") + chart) == "bars-1.svg\n");
    for (const char* part : {"|speed-up over cub|", "|size=1M|size=16M|size=256M|", "|16×|256×|"})
      BOOST_TEST(contains(words_of("bars-1"), part));
  }
}

BOOST_AUTO_TEST_CASE(a_chart_that_cannot_be_drawn_says_why) {
  store("r", two_by_size());
  BOOST_TEST(refused_with(histofw("report r --chart 'x: sise'"), "did you mean 'size'"));
  BOOST_TEST(refused_with(histofw("report r --chart 'value: speedy'"), "unknown value"));
  BOOST_TEST(refused_with(histofw("report r --chart 'baseline: cup'"), "unknown algorithm"));
  BOOST_TEST(refused_with(histofw("report r --chart 'kind: pie'"), "lines, bars or heat"));
  BOOST_TEST(refused_with(histofw("report r --chart gone.yaml"), "gone.yaml"));
  BOOST_TEST(refused_with(histofw("report r --format gif"), "pdf, png or svg"));
  BOOST_TEST(
      contains(histofw("report r --chart 'value: speedup'").err, "its baseline, serial, has no"));
  BOOST_TEST(contains(histofw("report r --chart 'where: {size: 3}'").err, "no verified case"));
  BOOST_TEST(contains(read("r/report.md"), "Chart 1 is not drawn"));
}

BOOST_AUTO_TEST_CASE(inputs_that_are_on_no_axis_never_stand_for_each_other) {
  store("r", two_by_size());
  BOOST_TEST(report_with("--chart 'x: algorithm, series: status'") ==
             "bars-1.svg bars-2.svg bars-3.svg\n");
  BOOST_TEST(
      (contains(words_of("bars-3"), ": size=256M|") && contains(words_of("bars-3"), "|256 ms|")));
}

BOOST_AUTO_TEST_CASE(a_solution_without_the_parameter_on_the_axis_is_named_too) {
  std::vector<Record> stored = {made_up("plain", {1}), made_up("mine", {2}), made_up("mine", {3})};
  stored[1].params["chunk"] = std::int64_t{1};
  stored[2].params["chunk"] = std::int64_t{16};
  store("r", stored);
  BOOST_TEST(report_with("--chart 'x: chunk, value: kernel'") == "lines-1.svg\n");
  for (const char* name : {"|plain|", "|mine|"}) BOOST_TEST(contains(words_of("lines-1"), name));
}

BOOST_AUTO_TEST_CASE(a_tables_baseline_gets_a_chart_of_speedups_over_bins) {
  std::vector<Record> stored = two_by_size();
  for (Record& record : stored) {
    const std::int64_t bins = std::get<std::int64_t>(record.input.at("size"));
    record.input = {{"toValue", bins - 1}};
    record.facts = {{"bins", bins}};
    record.tables = {table_of({}, {"speedup"})};
    record.tables[0].baseline = {{"algorithm", {"cub"}}};
  }
  store("r", stored);
  BOOST_TEST(report_with() == "lines-1.svg lines-2.svg\n");
  BOOST_TEST(contains(words_of("lines-1"), "|Speed-up over cub by bins|"));
  BOOST_TEST(contains(words_of("lines-1"), "|1M|16M|256M|"));
  BOOST_TEST(shell("grep -r toValue r/charts").out.empty());
}

BOOST_AUTO_TEST_CASE(a_far_limit_is_named_and_does_not_set_the_scale) {
  for (const double ms : {1.2, 200.0}) {
    std::vector<Record> stored = two_by_size();
    for (Record& record : stored) record.ms["kernel"] = Timing::of({ms});
    store("r", stored);
    report_with();
    const std::string words = words_of("lines-1");
    BOOST_TEST(contains(words, "deviceRead limit, 1000 GB/s"));
    BOOST_TEST(static_cast<bool>(contains(words, "Beyond the chart")) == (ms > 100));
    BOOST_TEST(static_cast<bool>(contains(words, "|4|5|")) == (ms > 100));
  }
}

BOOST_AUTO_TEST_CASE(a_parameter_that_another_makes_up_for_is_not_drawn_flat) {
  std::vector<Record> stored;
  for (const std::int64_t block : {64, 256, 768}) {
    for (std::int64_t items = 0; items < 10; ++items) {
      stored.push_back(made_up("one", {items == 3 ? 768.0 / static_cast<double>(block) : 1},
                               {{"block", block}, {"items", items}}));
    }
  }
  store("r", stored);
  report_with();
  BOOST_TEST(contains(words_of("lines-1"), "|block changes the time up to 12 times|"));
  BOOST_TEST(contains(words_of("lines-1"), "|items=0|items=3|"));
  report_with("--chart 'x: block'");
  BOOST_TEST((contains(words_of("lines-1"), "fastest value of items") &&
              contains(words_of("lines-1"), "|10 ms|")));
}

BOOST_AUTO_TEST_CASE(noise_shows_and_wins_no_frame) {
  std::vector<Record> stored = made_up_grid();
  stored.back().ms["kernel"] = Timing::of({0.71, 1, 1, 1, 1, 1.1});
  store("r", stored);
  report_with();
  BOOST_TEST(contains(words_of("heat-1"), "|1 ms ±29%|"));
  BOOST_TEST(contains(words_of("heat-1"), "from 1.5 ms to 9 ms"));
  report_with(
      "--chart 'x: rows, where: {width: 256}' --chart 'x: rows, where: {width: 256}, intervals: "
      "false'");
  BOOST_TEST(
      (contains(words_of("lines-1"), "Whiskers") && !contains(words_of("lines-2"), "Whiskers")));
}

BOOST_AUTO_TEST_CASE(a_title_claims_no_effect_that_the_noise_hides) {
  // Cells that are grey, and cells that are not but overlap.
  for (const auto& [spread, effect] : {std::pair{0.3, 2.0}, {0.2, 1.34}}) {
    std::vector<Record> stored;
    for (const std::int64_t rows : {1, 2}) {
      for (const std::int64_t width : {1, 2}) {
        const double low = (rows == 1 ? 1 : effect) * (1 - spread);
        const double high = (rows == 1 ? 1 : effect) * (1 + spread);
        stored.push_back(
            made_up("one", {low, high, high, low, high, low}, {{"rows", rows}, {"width", width}}));
      }
    }
    store("r", stored);
    BOOST_TEST(report_with() == "heat-1.svg lines-1.svg lines-2.svg\n");
    BOOST_TEST(shell("grep -r 'changes the time' r/charts").out.empty());
  }
}

BOOST_AUTO_TEST_CASE(hiding_the_whiskers_makes_no_winner_of_a_tie) {
  store("r", {made_up("serial", {1, 2, 3}), made_up("other", {2, 3, 4})});
  report_with("--chart 'x: algorithm, value: kernel, intervals: false'");
  BOOST_TEST(contains(words_of("bars-1"), "other"));
  BOOST_TEST(!contains(words_of("bars-1"), "wins"));
}

BOOST_AUTO_TEST_CASE(the_baseline_has_an_interval_too) {
  store("r", {made_up("serial", {1, 2, 3}), made_up("other", {1})});
  report_with("--chart 'x: algorithm'");
  BOOST_TEST(contains(words_of("bars-1"), "Whiskers"));
}

BOOST_AUTO_TEST_CASE(counted_operations_get_a_roofline) {
  Record record = made_up("one", {10});
  record.work_unit = "operations";
  record.limits["fp32"] = 20000;
  // At 1 and at 100 operations a byte, the roofs are 1,000 and 20,000 G operations/s.
  for (const auto& [operations, share] :
       {std::pair{1e9, "|10% of the roof|"}, {1e11, "|50% of the roof|"}}) {
    record.work_items = static_cast<std::uint64_t>(operations);
    store("r", {record});
    report_with();
    BOOST_TEST(contains(words_of("roofline-1"), share));
  }
}

BOOST_AUTO_TEST_CASE(names_stay_text_in_every_format) {
  store("r", made_up_grid("`touch $HOME/ran`<b>'%n&#x0;^1\"\\", awkward_name));
  BOOST_TEST(exited_with(shell("HOME=$PWD histofw report r --format PDF --format png"), 0));
  BOOST_TEST(!std::filesystem::exists(path("ran")));
  BOOST_TEST(contains(words_of("heat-1"), "`touch $HOME/ran`&lt;b&gt;'%n&amp;#x0;^1&quot;\\"));
  BOOST_TEST(shell("grep -r '<script' r/charts").out.empty());
  BOOST_TEST(read("r/charts/heat-1.pdf").starts_with("%PDF"));
  BOOST_TEST(read("r/charts/heat-1.png").starts_with("\x89PNG"));
}

BOOST_AUTO_TEST_CASE(files_and_generated_inputs_share_an_axis_that_names_each) {
  std::vector<Record> inputs(4, made_up("one", {1}));
  const std::vector<std::string> names = {"inputs/long_name.txt", "uniform", "constant", "skewed"};
  for (std::size_t index = 0; index < names.size(); ++index) {
    inputs[index].input = {{index == 0 ? "file" : "generate", names[index]}};
  }
  store("r", inputs);
  report_with();
  for (const std::string& name : names) BOOST_TEST(contains(words_of("bars-1"), "|" + name + "|"));
}

BOOST_AUTO_TEST_CASE(many_inputs_get_one_chart_and_old_ones_go) {
  std::vector<Record> many;
  for (std::int64_t input = 0; input < 108; ++input) {
    many.push_back(made_up("one", {1 + static_cast<double>(input)}));
    many.back().input = {{"nodes", 1024 << input / 18}, {"degree", 2 + input % 18}};
  }
  store("r", many);
  write("r/charts/mine.svg", "");
  BOOST_TEST(report_with() == "lines-1.svg mine.svg\n");
  store("r", {many.front()});
  BOOST_TEST(report_with() == "mine.svg phases-1.svg\n");
}

BOOST_AUTO_TEST_CASE(any_records_can_be_drawn_in_any_way) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](const auto& choices) { return choices[random() % choices.size()]; };
    const std::vector<Value> values{
        std::int64_t{-3}, std::int64_t{0}, std::int64_t{1} << 40, 0.5, true, "word"};
    const std::vector<double> times{0, 1, 1, 1e-5, 1e7};
    std::vector<Record> stored;
    for (unsigned count = 0; count <= seed; ++count) {
      Record& record =
          stored.emplace_back(made_up(pick(std::vector{"serial", "a", "b"}),
                                      {pick(times), pick(times)}, {{"p", pick(values)}}));
      if (seed % 2 == 0) record.input["size"] = pick(values);
      if (seed % 3 == 0) record.params["q"] = pick(values);
      if (seed % 5 == 0) record.work_unit = "operations";
    }
    store("r", stored);
    std::string charts;
    for (const std::string kind : {"lines", "bars", "heat"}) {
      charts += " --chart 'x: p, kind: " + kind + ", logY: " + pick(std::vector{"true", "false"}) +
                ", value: [kernel, " + pick(std::vector{"speedup", "p", "throughput", "interval"}) +
                "]'";
    }
    for (const std::string& flags : {std::string(), charts}) {
      BOOST_TEST_CONTEXT("seed " << seed << flags) {
        BOOST_TEST(contains(histofw("report r" + flags).err, "and charts/"));
        BOOST_TEST(shell("grep -rwiE 'nan|inf' r/charts r/report.md").out.empty());
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
