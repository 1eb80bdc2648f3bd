// The measured check of floats, on the problems and solutions of the study in experiments/checks.
#include <regex>

#include "tests/problems/fixture.hpp"

namespace histofw::test {

struct Study : SourceFixture {
  static std::string folder(const std::string& problem) {
    return (installation_root() / "share/histofw/experiments/checks" / problem).string();
  }
  static std::string flags_for(const std::string& problem) {
    return "--workload '" + folder(problem) + "/problem.cpp' --algorithm ways ";
  }
  Ran check(const std::string& problem, const std::string& way,
            const std::string& more = "") const {
    return histofw("check '" + folder(problem) + "/ways.cpp' --env WAY=" + way + " " + more);
  }
  void expect_ways(const std::string& problem, const std::string& keys, const std::string& right,
                   const std::string& wrong) {
    for (const auto& [ways, status] : {std::pair(right, Status::ok), {wrong, Status::wrong}}) {
      for (const Record& record : run(flags_for(problem) + keys + " --env 'WAY=[" + ways + "]'")) {
        BOOST_TEST_CONTEXT(problem << ' ' << format_settings(record.params) << record.message) {
          BOOST_TEST((record.status == status));
          BOOST_TEST((record.accuracy.value().error <= 1) == (status == Status::ok));
          BOOST_TEST(!record.warnings.contains("weak check"));
        }
      }
    }
  }
};

BOOST_FIXTURE_TEST_SUITE(problems_accuracy, Study)

BOOST_AUTO_TEST_CASE(one_lost_term_among_millions_shows) {
  expect_ways("total", "--length 4M", "running, tree, split, kahan",
              "drops_last, drops_middle, first_twice");
  expect_ways("scan", "--length 4M", "running, blocks", "exclusive, one_carry_short");
  expect_ways("cross_entropy", "", "running, tree", "skips_last_column, drops_last");
}

BOOST_AUTO_TEST_CASE(a_lost_term_shows_where_it_hardly_moves_the_answer) {
  expect_ways("logsumexp", "", "running", "drops_last, short_tiles");
  expect_ways("matvec", "", "running, products_in_bf16", "drops_last, drops_middle, times_1.02");
  expect_ways("total", "--length 1M --precision tf32", "running", "drops_middle");
}

BOOST_AUTO_TEST_CASE(a_running_sum_of_squares_may_fall_short) {
  const std::string ways = "--env 'WAY=[running, welford, drops_middle, times_1.001]'";
  const std::vector<Record> all = run(flags_for("variance") + ways);
  BOOST_TEST_REQUIRE(all.size() == 4);
  for (std::size_t at = 0; at < all.size(); ++at)
    BOOST_TEST((all[at].status == (at < 2 ? Status::ok : Status::wrong)), all[at].message);
}

BOOST_AUTO_TEST_CASE(other_methods_pass_and_small_faults_fail) {
  expect_ways("filter", "--length 4000", "fft, winograd", "tf32");
  expect_ways("laplacian", "--side 300", "plain, differences", "f16, wrong_at_tile_edge");
  expect_ways("attention", "--length 300", "flash, scores_in_bf16", "sums_in_bf16");
  expect_ways("extremes", "--kind '[one_huge, tiny, not_finite]'", "multiplies",
              "times_0.333, zeros_unless_huge");
  expect_ways("gelu", "--length 10k", "erf", "reads_output");
}

BOOST_AUTO_TEST_CASE(a_coarse_answer_is_told_its_precision_and_ranked_apart) {
  const std::string flags = flags_for("product") + "--k '[1, 256]' --env 'WAY=[tree, tf32]' ";
  const std::vector<Record> all = run(flags + "--precision '[f32, tf32]'");
  BOOST_TEST_REQUIRE(all.size() == 8);
  for (const Record& record : all) {
    const bool is_coarse = record.params.at("env.WAY") == Value("tf32");
    const bool is_refused = is_coarse && record.measure.at("precision") == Value("f32");
    BOOST_TEST(
        (record.accuracy.value().precision == (is_coarse ? Precision::tf32 : Precision::f32)));
    BOOST_TEST((record.status == Status::wrong) == is_refused);
    BOOST_TEST(bool(contains(record.message, "`--precision tf32` allows it")) == is_refused);
    BOOST_TEST(bool(contains(record.message, "only as exact as TF32")) == is_refused);
    BOOST_TEST(!contains(record.message, "long sum"));
  }
  write("table.yaml", "table: {rows: env.WAY, value: accuracy}\n");
  const Ran table = histofw("--experiment table.yaml " + flags_for("product") +
                            "--k 256 --samples 2 --env 'WAY=[tree, tf32]'");
  BOOST_TEST(std::regex_search(table.out, std::regex("\ntf32 +tf32 +wrong")), table.out);
  BOOST_TEST(std::regex_search(table.out, std::regex("\ntree +f32")), table.out);
}

BOOST_AUTO_TEST_CASE(check_tries_special_values_and_real_keys) {
  BOOST_TEST(exited_with(check("probabilities", "online"), 0));
  BOOST_TEST(contains(check("probabilities", "maximum_of_32").out, "--valueKind spikes"));
  BOOST_TEST(contains(check("probabilities", "online_from_inf").out, "--valueKind minusInfinity"));
  BOOST_TEST(exited_with(check("saxpy", "default_a"), 2));
  BOOST_TEST(exited_with(check("saxpy", "default_a", "--a 2.5 --threads 2"), 0));
  expect_ways("saxpy", "--length 10k", "fma, no_fma", "times_1.0001, f16");
}

BOOST_AUTO_TEST_CASE(an_answer_that_is_only_rounding_is_a_weak_check) {
  const std::string function = R"((const float* in, float* out, int length) {
  for (int at = 0; at < length; ++at) out[at] = (in[at] + 100.0F) - 100.0F - in[at];
})";
  write("p.cpp", "#include <histofw/problem.hpp>\nvoid reference" + function + R"(
HISTOFW_PROBLEM("p", reference, [](histofw::Setup& setup) {
  const auto in = setup.input<float>("in", {999});
  return std::tuple(in, setup.output<float>("out", {999}), 999);
}))");
  expect("--workload p.cpp", {{"same.cpp", "void solve" + function, ""}});
  BOOST_TEST(contains(records("out").at(0).warnings.at("weak check"), "as large as its answer"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
