#include "tests/support/sandbox.hpp"

namespace histofw::test {

struct CheckFixture : Sandbox {
  // Checks a faulty plugin, and then runs the command that is printed to repeat its failure.
  std::string failure_that_repeats(const std::string& plugin, const std::string& fault) const {
    const Ran ran = histofw("check " + plugin + " --pluginPath \"$TEST_PLUGINS\"/faulty");
    BOOST_TEST(exited_with(ran, 2));
    BOOST_TEST(contains(ran.out, "FAILED: " + fault));
    const std::string command = ran.out.substr(ran.out.rfind("\nhistofw ") + 1);
    BOOST_TEST(exited_with(shell(command.substr(0, command.size() - 1) + " --output again"), 2));
    BOOST_TEST(status_name(records("again").at(0).status) == fault);
    if (fault == "wrong") {
      BOOST_TEST(exited_with(shell(command.substr(0, command.size() - 1) + " --profile"), 2));
    }
    return ran.out;
  }
};

BOOST_FIXTURE_TEST_SUITE(cli_check, CheckFixture)

BOOST_AUTO_TEST_CASE(shows_the_smallest_failing_input) {
  BOOST_TEST(contains(failure_that_repeats("off_by_one", "wrong"), "--generate uniform --size 0 "));
  BOOST_TEST(!std::filesystem::exists(path("results")));
}

BOOST_AUTO_TEST_CASE(says_how_a_plugin_without_a_placement_gets_onto_the_cpu) {
  BOOST_TEST(exited_with(histofw("new mine --cpu"), 0));
  BOOST_TEST(exited_with(shell("sed -i 's/Placement::cpu/Placement::gpu/' mine/mine.cpp"), 0));
  const Ran ran = shell("CUDA_VISIBLE_DEVICES= histofw check mine/mine.cpp");
  BOOST_TEST(contains(ran.out, "add .placement = histofw::Placement::cpu"));
  BOOST_TEST(contains(ran.out, "The file compiles, but it must run on a GPU"));
}

BOOST_AUTO_TEST_CASE(repeats_a_fault_of_a_changed_input_with_its_seed) {
  write("overflows.cpp", R"(
    #include <cmath>
    void solve(const float* in, float* out, int rows, int cols) {
      for (long row = 0; row < rows; ++row, in += cols, out += cols) {
        float sum = 0;
        for (int col = 0; col < cols; ++col) sum += out[col] = std::exp(in[col]);
        for (int col = 0; col < cols; ++col) out[col] /= sum;
      }
    })");
  const Ran ran = histofw("check overflows.cpp --workload softmax");
  BOOST_TEST(contains(ran.out, "after histofw changed the input to that of --seed"));
  const Ran again = shell(ran.out.substr(ran.out.rfind("\nhistofw ") + 1));
  BOOST_TEST(exited_with(again, 2));
  BOOST_TEST(!contains(again.out, "changed the input"));
}

BOOST_AUTO_TEST_CASE(a_fault_in_a_system_header_gets_the_users_line) {
  write("empty.cpp", R"(#include <vector>
    void solve(const float*, float* total, unsigned long length) {
      std::vector<float> none(length - 1);
      *total = none[0];
    })");
  const Ran ran = histofw("check empty.cpp --workload sum");
  BOOST_TEST(contains(ran.out, "empty.cpp:4"));
  BOOST_TEST(!contains(ran.out, "use histofw check"));
}

BOOST_AUTO_TEST_CASE(a_slip_on_the_command_line_is_named) {
  write("mine.cpp", "void solve(const float*, float*, unsigned long) {}");
  write("blur.py", "");
  for (const auto& [arguments, advice] : std::vector<std::pair<std::string, std::string>>{
           {"check simd --repeatInput 2", "unknown flag"},
           {"check serial --workload sum --length '[1, 2]'", "one value for --length"},
           {"run mine.cpp", "no command word"},
           {"--workload blur", "did you mean 'blur.py'"},
           {"--workload shift --repeatInput 2", "histofw list shift"}})
    BOOST_TEST(refused_with(histofw(arguments), advice));
  BOOST_TEST(
      contains(histofw("--worklaod sum --algorithm mine.cpp").err, "did you mean '--workload'"));
  BOOST_TEST(exited_with(histofw("new counter --cpu"), 0));
  BOOST_TEST(contains(histofw("check counter/counter.cpp --tables 2").err, "leave out --tables"));
}

BOOST_AUTO_TEST_CASE(survives_a_crash) { failure_that_repeats("segfault", "crashed"); }

BOOST_AUTO_TEST_CASE(keeps_the_failing_file) {
  BOOST_TEST(contains(failure_that_repeats("bytes_only", "wrong"), "--sampleType u16"));
  BOOST_TEST(shell("cat results/check-*/input").out == "\xde\x8f");
}

BOOST_AUTO_TEST_CASE(repeats_a_fault_of_the_second_run) {
  failure_that_repeats("piles_up", "wrong");
}

BOOST_AUTO_TEST_CASE(says_when_a_fault_needs_the_cases_before_it) {
  const Ran ran = histofw("check keeps_length --pluginPath \"$TEST_PLUGINS\"/faulty");
  BOOST_TEST(exited_with(ran, 2));
  BOOST_TEST(contains(ran.out, "Alone, this case passed"));
  BOOST_TEST(contains(ran.out, "To repeat it:\nhistofw check keeps_length"));
}

BOOST_AUTO_TEST_CASE(skipping_ordinary_inputs_is_no_pass) {
  const Ran ran = histofw("check refuses --pluginPath \"$TEST_PLUGINS\"/faulty");
  BOOST_TEST(exited_with(ran, 2));
  BOOST_TEST(contains(ran.out, "ordinary inputs at its default parameters: too much work"));
  BOOST_TEST(!contains(ran.out, "OK"));
}

BOOST_AUTO_TEST_CASE(a_plugin_that_cannot_run_does_not_pass) {
  for (const std::string command :
       {"CUDA_VISIBLE_DEVICES= histofw check atomic",
        "histofw check other_abi --pluginPath \"$TEST_PLUGINS\"/broken/other_abi.so"}) {
    const Ran ran = shell(command);
    BOOST_TEST(exited_with(ran, 2));
    BOOST_TEST(ran.out.starts_with("NOT CHECKED: "));
  }
}

BOOST_AUTO_TEST_CASE(refuses_bad_usage) {
  BOOST_TEST(refused_with(histofw("check"), "one plugin's name"));
  BOOST_TEST(refused_with(histofw("check elsewhere"), "--pluginPath"));
  BOOST_TEST(refused_with(histofw("check atomik"), "did you mean 'atomic'"));
  BOOST_TEST(refused_with(histofw("check simd --seed x"), "seed"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
