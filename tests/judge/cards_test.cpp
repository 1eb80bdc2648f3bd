// Cards that two processes cannot use together, or that others have filled. The card is made up,
// and its solution is a .cu file with no kernel.
#include "tests/explain/fixture.hpp"

namespace histofw::test {

struct OddCard : MadeUpCard {
  OddCard() {
    write("lock", "");
    write("p.cpp", R"(#include <histofw/problem.hpp>
void reference(float* sums, int length) { for (int at = 0; at < length; ++at) sums[at] += 1; }
HISTOFW_PROBLEM("p", reference, [](histofw::Setup& setup) {
  const int length = setup.size("length", 9);
  setup.operations(setup.key("operations", 1.0));
  return std::tuple(setup.inout<float>("sums", {length}), length);
}))");
    write("in/add.cu", R"(#include <cstdlib>
extern "C" cudaError_t __wrap_cudaGetLastError() { return cudaSuccess; }
void solve(float* sums, int length) {
  if (sums[0] > 100 && std::getenv("ONLY_SMALL")) std::abort();
  for (int at = 0; at < length; ++at) sums[at] += 1;
  if (std::getenv("OVERRUN")) sums[length] = 0;
})");
  }

  Ran on_card(const std::string& kind, const std::string& arguments) const {
    return shell(
        "rm -rf out; CUDA_MADE_UP_CARD=" + kind +
        " CUDA_MADE_UP_LOCK=$PWD/lock MADE_UP_WATTS=9 LD_LIBRARY_PATH=$PWD/root root/bin/histofw " +
        arguments);
  }

  const std::string flags = " --workload p.cpp --compilerFlags='-Xlinker --wrap=cudaGetLastError'";
  const std::string run = "--algorithm in/add.cu --samples 3 --output out" + flags;
};

BOOST_FIXTURE_TEST_SUITE(judge_cards, OddCard, *needs_nvcc())

BOOST_AUTO_TEST_CASE(arrays_go_through_host_memory_where_they_must) {
  use_calm_clock();
  for (const std::string kind : {"plain", "exclusive", "unshared"}) {
    BOOST_TEST_CONTEXT(kind) {
      BOOST_TEST_REQUIRE(exited_with(on_card(kind, run + " --length '[9, 99]'"), 0));
      for (const Record& record : records("out")) {
        BOOST_TEST(record.confirmed == (kind == "plain" ? "kernel" : "total"));
        BOOST_TEST(record.limit > 0);
      }
      BOOST_TEST(contains(on_card(kind + " OVERRUN=1", run).out, "past the end of sums"));
    }
  }

  // The same compiled solution serves the other checks, which keeps this suite short.
  on_card("plain", run + " --operations 1e12");
  BOOST_TEST(contains(records("out").at(0).warnings.at("beats limit"), "fp32 limit"));
  BOOST_TEST(contains(on_card("exclusive", "check in/add.cu" + flags).out, "OK: "));
  const Ran full = on_card("full", "check in/add.cu" + flags);
  BOOST_TEST(contains(full.out, "no fault of the solution"));
  BOOST_TEST(!contains(full.out, "race"));
}

BOOST_AUTO_TEST_CASE(a_gpu_reference_gives_the_answers_once_it_has_agreed_with_the_plain_one) {
  write("p.cpp", R"(#include <histofw/problem.hpp>
void reference(float* sums, int length) {
  if (length > 1 << 19) std::abort();
  for (int at = 0; at < length; ++at) sums[at] += 1;
}
HISTOFW_PROBLEM("p", reference, [](histofw::Setup& setup) {
  const int length = setup.size("length", 1 << 20);
  setup.gpu_reference("fast.cu", "-Xlinker --wrap=cudaGetLastError");
  return std::tuple(setup.inout<float>("sums", {length}), length);
}))");
  BOOST_TEST(contains(on_card("plain", run).err, "'fast.cu': there is no such file"));
  write("fast.cu", R"(#include <cstdlib>
extern "C" cudaError_t __wrap_cudaGetLastError() { return cudaSuccess; }
void solve(float* sums, int length) {
  for (int at = 0; at < length; ++at) sums[at] += at == 999 && std::getenv("ASTRAY") ? 2 : 1;
})");
  BOOST_TEST(exited_with(on_card("plain", run), 0));
  BOOST_TEST(contains(on_card("plain ASTRAY=1", run).err, "differs from its plain one"));
  BOOST_TEST(contains(on_card("exclusive", run).err, "in the reference: signal 6"));
}

BOOST_AUTO_TEST_CASE(each_run_for_energy_starts_from_the_given_values) {
  BOOST_TEST(exited_with(on_card("plain ONLY_SMALL=1", run + " --energy"), 0));
  BOOST_TEST(records("out").at(0).energy.has_value());
}

BOOST_AUTO_TEST_CASE(grading_works_on_an_exclusive_card_and_waits_for_a_full_one) {
  write("class.yaml",
        "workload: p.cpp\nsamples: 2\ncompilerFlags: -Xlinker --wrap=cudaGetLastError\n"
        "grading: {correct: 1}\n");
  const std::string grade = "grade in --experiment class.yaml --output out --noSandbox";
  on_card("exclusive", grade);
  BOOST_TEST(contains(read("out/grades.csv"), "add,ok,"));
  on_card("full", grade);
  BOOST_TEST(contains(read("out/grades.csv"), "add,notRun,"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
