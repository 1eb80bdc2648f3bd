#include "experiment/experiment.hpp"

#include <set>

#include "experiment/yaml_reader.hpp"
#include "runner/discovery.hpp"
#include "tests/support/mutation.hpp"
#include "tests/support/sandbox.hpp"

namespace histofw::test {

struct MadeUpPlugins {
  MadeUpPlugins() {
    std::vector<Key> keys = device_keys(true);
    keys.push_back({Parameter::integer("block", 8, 1, 1 << 20, "")});
    keys.push_back({Parameter::integer("copies", 1, 1, 1 << 20, "")});
    keys.push_back({Parameter::integer("seed", 5, 0, 9, "")});
    static const Catalog built_in = discover_plugins({});
    catalog.workloads = built_in.workloads;
    catalog.plugins = {{"histogram", "serial", "", Placement::cpu, {}, "", {}},
                       {"histogram", "tuned", "", Placement::gpu, keys, "", {}}};
  }

  std::vector<Case> expand(const std::string& yaml, const Layer& overrides = {}) const {
    return expand_experiment(read_document(parse_yaml(yaml, "e.yaml")), "folder", overrides,
                             catalog)
        .cases;
  }
  // Each case's values of `keys`, as in "1,2 3,4".
  std::string values(const std::string& yaml, const std::vector<std::string>& keys,
                     const Layer& overrides = {}) const {
    std::string text;
    for (const Case& one : expand(yaml, overrides)) {
      Settings all = one.params;
      all.insert(one.input.values.begin(), one.input.values.end());
      for (const std::string& key : keys) {
        text +=
            (all.contains(key) ? format_value(all[key]) : "-") + (&key == &keys.back() ? " " : ",");
      }
    }
    return text.substr(0, text.size() - 1);
  }
  std::string error(const std::string& yaml) const {
    return usage_error_of([&] { expand(yaml); });
  }

  Catalog catalog;
  const std::string tuned = "generate: uniform\nalgorithm: tuned\n";
};

BOOST_FIXTURE_TEST_SUITE(unit_experiment, MadeUpPlugins)

BOOST_AUTO_TEST_CASE(lists_and_ranges_are_axes) {
  BOOST_TEST(values(tuned + "block: [1, 2]\ncopies: [010, 32k]", {"block", "copies"}) ==
             "1,10 1,32768 2,10 2,32768");
  BOOST_TEST(values(tuned + "block: {from: 32, to: 300, factor: 2}", {"block"}) == "32 64 128 256");
  BOOST_TEST(values(tuned + "block: [1, {from: 4, to: 10, step: 3}]", {"block"}) == "1 4 7 10");
  BOOST_TEST(values(tuned + "BLOCK: 3", {"block"}) == "3");
}

BOOST_AUTO_TEST_CASE(a_parameter_may_be_called_chart) {
  catalog.plugins.back().keys.push_back({Parameter::integer("chart", 1, 1, 9, "")});
  for (const char* value : {"[2, 3]", "{from: 2, to: 3}", "[{from: 2, to: 3}]"})
    BOOST_TEST(values(tuned + "chart: " + value, {"chart"}) == "2 3");
}

BOOST_AUTO_TEST_CASE(zip_and_exclude_thin_the_grid) {
  BOOST_TEST(values(tuned + "size: [5, 6]\nblock: [1, 2]\nzip: [size, block]", {"size", "block"}) ==
             "5,1 6,2");
  BOOST_TEST(values(tuned + "block: [1, 2]\ncopies: [1, 1k]\nexclude: [{block: 2, copies: 1024}]",
                    {"block", "copies"}) == "1,1 1,1024 2,1");
  BOOST_TEST(contains(error(tuned + "block: [1, 2]\ncopies: [1, 2, 3]\nzip: [block, copies]"),
                      "e.yaml:5: zip needs lists of one length"));
  BOOST_TEST(values(tuned + "gpus: [1, 2]\ndevices: 0\nexclude: {gpus: 2}", {"gpus"}) == "1");
  BOOST_TEST(values(tuned + "fromValue: [0, 200]\nexclude: {fromValue: 200}", {"toValue"}) ==
             "127");
  BOOST_TEST(contains(error(tuned + "exclude: {block: 8}"), "leaves no case"));
}

BOOST_AUTO_TEST_CASE(a_parameter_goes_to_the_algorithms_that_have_it) {
  BOOST_TEST(values("generate: uniform\nalgorithm: [serial, tuned]\nblock: [1, 2]", {"block"}) ==
             "- 1 2");
  BOOST_TEST(error("generate: uniform\nalgorithm: serial\nblock: 1") ==
             "e.yaml:3: no solution here has the parameter 'block'; it belongs to tuned");
}

BOOST_AUTO_TEST_CASE(params_reaches_a_parameter_that_a_host_key_shadows) {
  const Case one = expand(tuned + "seed: 7\nparams: {seed: 2}").at(0);
  BOOST_TEST(format_value(one.input.values.at("seed")) == "7");
  BOOST_TEST(format_value(one.params.at("seed")) == "2");
}

BOOST_AUTO_TEST_CASE(cases_of_one_input_are_adjacent_and_none_repeats) {
  BOOST_TEST(
      values("generate: uniform\nsize: [1, 2, 1]\ncases: [algorithm: serial, algorithm: tuned]",
             {"size", "block"}) == "1,- 1,8 2,- 2,8");
}

BOOST_AUTO_TEST_CASE(set_overrides_keys_and_sources) {
  const auto set = [](const char* name, const char* value) {
    return Layer{command_line_assignment(name, value, false)};
  };
  BOOST_TEST(values(tuned + "block: [1, 2]", {"block"}, set("block", "[3, 4]")) == "3 4");
  BOOST_TEST(values(tuned + "size: 9", {"file", "size"}, set("input.file", "a b")) == "a b,-");
  BOOST_TEST(values(tuned + "block: [1, 2]", {"block"}, set("algorithm", "serial")) == "-");
  BOOST_TEST(expand("file: in\nalgorithm: serial").at(0).input.path == "folder/in");
  BOOST_TEST(expand("file: in\nalgorithm: serial", set("file", "x")).at(0).input.path == "x");
}

BOOST_AUTO_TEST_CASE(devices_and_gpus_agree) {
  BOOST_TEST(device_ids(expand(tuned + "devices: 0,0").at(0).params) == std::vector({0, 0}));
  BOOST_TEST(device_ids(expand(tuned + "gpus: 3").at(0).params) == std::vector({0, 1, 2}));
  BOOST_TEST(contains(error(tuned + "gpus: 2\ndevices: 1"), "devices lists only 1"));
}

BOOST_AUTO_TEST_CASE(merge_keys_merge) {
  BOOST_TEST(values("generate: uniform\nbase: &base {algorithm: tuned, block: 2, copies: 3}\n"
                    "cases:\n  - copies: 4\n    <<: *base",
                    {"block", "copies"}) == "2,4");
}

BOOST_AUTO_TEST_CASE(a_file_as_editors_save_it_reads_the_same) {
  for (const char* yaml : {"\xEF\xBB\xBFgenerate: Uniform\r\n\r\nalgorithm: TUNED\r\nblock: 2K\r\n",
                           "---\ngenerate: uniform\nalgorithm: tuned\nblock:\t2k # two\n---\n",
                           "generate: uniform\ralgorithm: tuned\rblock: '2048'"}) {
    BOOST_TEST(values(yaml, {"generate", "block"}) == "uniform,2048");
  }
}

BOOST_AUTO_TEST_CASE(mistakes_name_their_line_and_cause) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"block: 1\nblock: 2", "e.yaml:4: 'block' is given twice, on lines 3 and 4"},
      {"size: 1\ninput: {size: 2}", "size is given twice, on lines 3 and 4"},
      {"block:", "e.yaml:3: 'block' has no value"},
      {"input: {size:1}", "'size:1' has no value; put a space after the colon"},
      {"input: {size: 1,5}", "'5' has no value; write a number with a point"},
      {"block: []", "e.yaml:3: block is an empty list"},
      {"---\nblock: 1", "e.yaml:4: a second YAML document"},
      {"blok: 1", "e.yaml:3: unknown key 'blok'; did you mean 'block'?"},
      {"mesure: {samples: 1}", "did you mean 'measure'?"},
      {"block: 0", "e.yaml:3: block must be a whole number from 1 to 1048576, not '0'"},
      {"hostMemory: pined", "did you mean 'pinned'?"},
      {"repeatInput: 2", "e.yaml:3: repeatInput applies only to an input file"},
      {"file: in", "either a file or generated"},
      {"input:\n\tsize: 1", "e.yaml:4: this line is indented with a tab"},
      {"block:32", "e.yaml:3: the colon after a key needs a space"},
      {"input:\n\xC2\xA0size: 1", "e.yaml:4: this line has a no-break space"},
      {"block: [512, 1,024]", "e.yaml:3: commas part"},
      {"block: [1, 2", "not valid YAML"},
      {"block: {from: 1, to: 9, factor: 1}", "factor must be a whole number above 1"},
      {"table: {value: kernl}", "did you mean 'kernel'?"},
      {"chart: {value: Time}", "a time is named by its phase, as kernel or total"},
      {"chart: {x: blok}", "e.yaml:3: unknown key 'blok' in chart; did you mean 'block'?"},
      {"chart: [{x: block, rows: size}]", "'rows'"},
      {"chart: {logY: often}", "logY is true or false"},
      {"chart: block", "takes keys such as {x: size"},
      {"toValue: 16M", "makes 16777217 bins; the limit is 16777216"}};
  for (const auto& [yaml, message] : mistakes) BOOST_TEST(contains(error(tuned + yaml), message));
  BOOST_TEST(error("generate: uniform\nalgorithm: tunde") ==
             "e.yaml:2: unknown solution 'tunde'; did you mean 'tuned'? (for one of your own, name "
             "its source file, or give --pluginPath)");
}

BOOST_AUTO_TEST_CASE(what_would_grow_without_bound_is_refused) {
  BOOST_TEST(contains(error("block: &x [*x]"), "an alias may not refer to what contains it"));
  std::string bomb = "a0: &a0 [1, 1]\n";
  for (int level = 1; level < 30; ++level) {
    const std::string alias = "*a" + std::to_string(level - 1);
    bomb += "a" + std::to_string(level) + ": &a" + std::to_string(level) + " [" + alias + ", " +
            alias + "]\n";
  }
  BOOST_TEST(contains(error(bomb), "aliases expand past the limit"));
  for (const std::size_t depth : {33, 400000}) {
    BOOST_TEST(
        contains(error(std::string(depth, '[') + std::string(depth, ']')), "limit of 32 levels"));
  }
  BOOST_TEST(contains(error(tuned + "block: {from: 1, to: 1M}"), "over 100000 cases"));
  BOOST_TEST(contains(error(tuned + "block: &n {from: 1, to: 9999}\ncopies: *n\nsize: *n"),
                      "over 100000 cases"));
}

BOOST_AUTO_TEST_CASE(fuzzed_files_expand_or_get_one_line) {
  const std::string seed = R"(name: n
input: [{generate: [uniform, lcg], size: 1k}, {file: in, repeatInput: 2}]
measure: &m {timeBudget: 2s}
cases:
  - algorithm: [serial, tuned]
    <<: *m
    block: {from: 1, to: 4, factor: 2}
    copies: [1, 2, 3]
    zip: [block, copies]
    exclude: [{block: 2}]
table: {rows: size, value: [kernel, {a: total}], where: {block: [1]}}
chart: [{x: block, series: [size], logY: true}]
)";
  const std::vector<std::string> words = {"[",  "]",   "{",    "}",     ": ", "- ", "\n",
                                          "*m", "&m ", "<<: ", "---\n", "~",  "? ", "!!set ",
                                          "-1", "9T",  "\"",   ",",     "|"};
  Random random(1);
  std::set<bool> outcomes;
  for (int round = 0; round < 1500; ++round) {
    const std::string message = error(mutated(seed, words, random));
    outcomes.insert(message == "(no error)");
    BOOST_TEST_REQUIRE(message.find('\n') == std::string::npos, message);
  }
  BOOST_TEST(outcomes.size() == 2);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
