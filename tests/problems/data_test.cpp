// --data, constant inputs and solve_prepare, as a user meets them.
#include "results/fastest.hpp"
#include "results/figures.hpp"
#include "support/checksum.hpp"
#include "tests/problems/fixture.hpp"
#include "tests/problems/numpy_files.hpp"

namespace histofw::test {

BOOST_FIXTURE_TEST_SUITE(problems_data, SourceFixture)

BOOST_AUTO_TEST_CASE(the_manuals_sparse_product_runs) {
  shell(save_scipy_matrix);
  BOOST_TEST(run_manual("data.md", " --samples 2 --timeBudget 0.1") == 1);
  BOOST_TEST(std::ranges::count(read("spmv/problem.cpp"), '\n') < 30);
  BOOST_TEST(contains(last.out, "GFLOP/s"));
  BOOST_TEST(contains(last.out, "Work that is done once"));
  const std::vector<Record> all = records("sparse");
  BOOST_TEST_REQUIRE(all.size() == 12);
  for (const Record& one : all) {
    if (one.placement == "gpu" && one.status == Status::skipped &&
        !std::getenv("HISTOFW_TEST_REQUIRE_GPU"))
      continue;
    BOOST_TEST(one.status == Status::ok, one.message);
    BOOST_TEST(format_settings(one.input) == "cols=5 data=matrix.npz nnz=5 rows=3 seed=1");
    BOOST_TEST(one.checksums.at("data") == checksum_of_file(path("matrix.npz")));
    BOOST_TEST(one.ms.contains(once_phase) ==
               (one.algorithm == "sliced" || one.algorithm == "cusparse"));
  }

  write("x.npy", npy_of<std::int64_t>({1, 2, 3, 4, 5}, "<i8", "5,"));
  const std::string flags = "--workload spmv/problem.cpp --data matrix.npz ";
  run(flags + "--data x=x.npy --algorithm sliced --save y.npy");
  BOOST_TEST(read("y.npy").ends_with(
      npy_of<float>({7, 0, 24.5}, "", "").substr(npy_of<float>({}, "", "").size())));
  BOOST_TEST(refused_with(histofw(flags + "--algorithm csr --cols 4"), "5 columns, but cols is 4"));

  const std::string csr = read("spmv/csr.cpp");
  const std::string prepare = "void solve_prepare(const int*, const int*, const float* data, ";
  expect(flags,
         {{"greedy.cpp", csr + prepare + "const float* x, int, int, int) {}",
           "solve_prepare has 7 parameters, not 6"},
          {"in_place.cpp", csr + prepare + "int, int, int) { *(float*)data = 9; }",
           "changed its input data"},
          {"throws.cpp", csr + prepare + "int, int, int) { throw 1; }", "in solve_prepare"}});
}

BOOST_AUTO_TEST_CASE(a_shipped_problem_takes_files_as_an_axis) {
  write("in/a.npy", npy_of<float>({1, 2, 3, 4, 6, 5}, "<f4", "2, 3"));
  write("in/b.npy", npy_of<double>({1, 2}, "<f8", "2, 1"));
  write("in/e.yaml", "workload: transpose\nalgorithm: serial\ndata: {in: [a.npy, b.npy]}\n");
  const std::vector<Record> all = run("--experiment in/e.yaml");
  BOOST_TEST(format_settings(all.at(0).input) == "cols=3 data.in=a.npy rows=2 seed=1");
  BOOST_TEST(format_settings(all.at(1).input) == "cols=1 data.in=b.npy rows=2 seed=1");
  write("in/b.npy", npy_of<double>({1, 0.1}, "<f8", "2, 1"));
  write("in/c.npy", npy_of<float>({1, 2}, "<f4", "2,"));
  for (const auto& [flags, cause] : std::vector<std::pair<std::string, std::string>>{
           {"in=in/b.npy", "holds float64 and the input in is float32"},
           {"in=in/c.npy", "has the shape (2,), but the input in has 2 extents"},
           {"in=in/a.npy --rows 3", "has the shape (2, 3), but the input in has the shape (3, 3)"},
           {"out=in/a.npy", "transpose has no input 'out'"},
           {"in/e.yaml", "is neither a .npy nor a .npz file"}}) {
    BOOST_TEST(refused_with(histofw("--workload transpose --data " + flags), cause));
  }
  write("in/b.npy", npy_of<double>({1, 3}, "<f8", "2, 1"));
  BOOST_TEST(refused_with(histofw("--experiment in/e.yaml --samples 2 --output out --resume"),
                          "'b.npy' has changed"));
  run("--workload matmul --data a=in/a.npy");
  BOOST_TEST(contains(last.err, "no file tells n, so it has its default, 2048"));
  BOOST_TEST(!contains(last.err, "tells k"));
  write("prepares.cpp",
        "void solve_prepare(int, int) {}\nvoid solve(const float*, float*, int, int) {}");
  BOOST_TEST(
      contains(run("--workload transpose --data in/a.npy --algorithm prepares.cpp").at(0).message,
               "the problem has none"));
}

// It keeps its answer on disk, under the first values of its input.
BOOST_AUTO_TEST_CASE(remembering_gains_nothing) {
  use_calm_clock();
  write("memo.cpp", R"(#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>
void solve(const float* in, float* total, unsigned long length) {
  char name[99];
  sprintf(name, "known-%a-%a-%a", in[0], in[1], in[2]);
  const int file = open(name, O_RDWR | O_CREAT, 0600);
  if (!MEMO || read(file, total, 4) != 4) {
    usleep(20000);
    for (*total = 0; length > 0;) *total += in[--length];
    write(file, total, 4);
  }
  close(file);
})");
  std::vector<float> values(4000);
  for (std::size_t at = 0; at < values.size(); ++at) values[at] = static_cast<float>(at * at % 997);
  write("mixed.npy", npy_of(values, "<f4", "4000,"));
  std::ranges::sort(values);
  write("sorted.npy", npy_of(values, "<f4", "4000,"));
  const std::vector<Record> all =
      run("--workload sum --algorithm memo.cpp --define 'MEMO=[0, 1]' --data '[mixed.npy, "
          "sorted.npy]'");
  BOOST_TEST(all.at(0).confirmed == "kernel");
  BOOST_TEST(!is_trusted(all.at(1)));
  // Sorted whole numbers might be offsets, which the judge must not change.
  BOOST_TEST(is_trusted(all.at(2)));
  BOOST_TEST(all.at(2).confirmed == "none");
  BOOST_TEST(all.at(3).confirmed == "none");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
