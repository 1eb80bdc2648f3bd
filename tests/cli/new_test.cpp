// scripts/check-package builds what `new` writes. Here the build's copies of the templates serve.
#include "support/file.hpp"
#include "support/installation.hpp"
#include "tests/support/sandbox.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(cli_new, Sandbox)

BOOST_AUTO_TEST_CASE(each_cpu_template_passes_check_and_runs_its_experiment) {
  for (const std::string name : {"histogram", "knapsack", "pagerank", "shift"}) {
    const std::string plugin = " --pluginPath \"$TEST_PLUGINS\"/templates/" + name + "_cpu";
    BOOST_TEST(exited_with(histofw("new my_plugin --cpu --workload " + name), 0));
    BOOST_TEST(exited_with(histofw("check my_plugin" + plugin), 0));
    BOOST_TEST(exited_with(
        histofw("--experiment my_plugin/experiment.yaml --samples 1 --output " + name + plugin),
        0));
    for (const Record& record : records(name)) BOOST_TEST(record.status == Status::ok);
    std::filesystem::remove_all(path("my_plugin"));
  }
}

BOOST_AUTO_TEST_CASE(the_name_goes_into_every_file) {
  BOOST_TEST(exited_with(histofw("new my_plugin-2"), 0));
  BOOST_TEST(contains(read("my_plugin-2/my_plugin-2.cu"), ".name = \"my_plugin-2\""));
  BOOST_TEST(contains(read("my_plugin-2/CMakeLists.txt"), "(my_plugin-2 my_plugin-2.cu)"));
  BOOST_TEST(contains(read("my_plugin-2/experiment.yaml"), "algorithm: \"my_plugin-2.cu\""));
}

BOOST_AUTO_TEST_CASE(the_guide_shows_what_new_writes) {
  BOOST_TEST(exited_with(histofw("new my_plugin"), 0));
  const std::string guide =
      File::open_to_read(installation_root() / "share/doc/histofw/docs/plugins.md")
          .read_all(UINT64_MAX);
  BOOST_TEST(contains(guide, "```cpp\n" + read("my_plugin/my_plugin.cu") + "```\n"));
}

BOOST_AUTO_TEST_CASE(a_refusal_writes_nothing) {
  write("work/notes", "mine");
  BOOST_TEST(refused_with(histofw("new work"), "exists already"));
  for (const std::string name : {"''", "../up", "'a b'", "mine.cu", "-- -x"}) {
    BOOST_TEST(refused_with(histofw("new " + name), "letters, digits"));
  }
  BOOST_TEST(refused_with(histofw("new all"), "CMake keeps"));
  BOOST_TEST(refused_with(histofw("new"), "takes one name"));
  BOOST_TEST(refused_with(histofw("new mine --workload histogramm"), "did you mean"));
  BOOST_TEST(refused_with(histofw("new mine --workload Blur.cpp"), "run: histofw list Blur.cpp"));
  BOOST_TEST(shell("find . -mindepth 1").out == "./work\n./work/notes\n");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
