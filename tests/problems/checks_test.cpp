// Wrong solutions fail, right ones pass, and a problem answers for its own code.
#include "problem/npy.hpp"
#include "tests/problems/fixture.hpp"

namespace histofw::test {

struct ProblemFixture : SourceFixture {
  // A problem with one input and one output of `length` floats each.
  void write_problem(const std::string& reference, const std::string& more_setup = "") const {
    write("p.cpp",
          "#include <histofw/problem.hpp>\n#include <cmath>\n#include <unistd.h>\n"
          "void reference(const float* in, float* out, int length) {\n" +
              reference +
              "\n}\n"
              "HISTOFW_PROBLEM(\"p\", reference, [](histofw::Setup& setup) {\n"
              "  const int length = setup.size(\"length\", 1000);\n"
              "  const auto in = setup.input<float>(\"in\", {length});\n"
              "  const auto out = setup.output<float>(\"out\", {length});\n" +
              more_setup + "\n  return std::tuple(in, out, length);\n})\n");
  }
  static std::string solve(const std::string& body) {
    return "void solve(const float* in, float* out, int length) {\n" + body + "\n}\n";
  }
  static std::string sum(const std::string& body) {
    return "void solve(const float* in, float* total, unsigned long length) {\n" + body + "\n}\n";
  }

  const std::string each = "for (int i = 0; i < length; ++i) ";
  const std::string relu = each + "out[i] = in[i] > 0 ? in[i] : 0;";
};

BOOST_FIXTURE_TEST_SUITE(problems_checks, ProblemFixture)

BOOST_AUTO_TEST_CASE(planted_faults_are_named) {
  write_problem(relu);
  expect("--workload p.cpp",
         {{"right.cpp", solve(relu), ""},
          {"same.cpp", solve(each + "out[i] = in[i];"), "values of out are wrong"},
          {"one_off.cpp", solve(relu + "out[123] += 0.01f;"), "out[123] is"},
          {"tail.cpp", solve("--length;" + relu), "out[999] was never written"},
          {"past.cpp", solve("++length;" + relu), "to out[1000], but the length of out is 1000"},
          {"before.cpp", solve(relu + "out[-2] = 0;"), "before the start of out, at index -2"},
          {"adds.cpp", solve(each + "out[i] += in[i] > 0 ? in[i] : 0;"), "values of out are wrong"},
          {"changes.cpp", solve(relu + "const_cast<float*>(in)[5] += 1;"), "changed its input in"},
          {"nan.cpp", solve(relu + "out[7] = __builtin_nanf(\"\");"), "out[7] is nan"},
          {"cached.cpp",
           solve("static float kept[1000], n;\nif (n++ == 0) " + each +
                 "kept[i] = in[i] > 0 ? in[i] : 0;\n" + each + "out[i] = kept[i];"),
           "after histofw changed the input"}});
  BOOST_TEST(records("out").at(0).warnings.count("weak check") == 0);
}

BOOST_AUTO_TEST_CASE(the_tolerance_follows_the_scale) {
  expect("--workload softmax --rows 4 --cols 250000",
         {{"zeros.cpp",
           "void solve(const float*, float* out, int r, int c) { for (int i = 0; i < r * c; ++i) "
           "out[i] = 0; }",
           "1000000 of 1000000 values"}});
  const std::string loop = "for (unsigned long i = 0; i < length; ++i) ";
  const std::vector<Attempt> sums = {
      {"forward.cpp", sum("float s = 0;" + loop + "s += in[i]; *total = s;"), ""},
      {"backward.cpp", sum("float s = 0; while (length) s += in[--length]; *total = s;"), ""},
      {"lanes.cpp",
       sum("float s[7] = {};" + loop +
           "s[i % 7] += in[i]; *total = 0; for (float x : s) *total += x;"),
       ""},
      {"half.cpp", sum("double s = 0; length /= 2;" + loop + "s += in[i]; *total = 2 * s;"),
       "total[0] is"},
      {"every_other.cpp", sum("double s = 0;" + loop + "s += i % 2 * 2 * in[i]; *total = s;"),
       "total[0] is"}};
  expect("--workload sum", sums);
  for (int seed = 2; seed < 8; ++seed)
    expect("--workload sum --length 300k --seed " + std::to_string(seed), sums);
}

BOOST_AUTO_TEST_CASE(a_value_that_stands_for_none_sets_no_scale) {
  const std::string marked = each + "out[i] = in[i] > 0.5f ? in[i] : 1e9f;";
  write_problem(marked);
  expect("--workload p.cpp",
         {{"right.cpp", solve(marked), ""},
          {"off.cpp", solve(marked + each + "out[i] += 0.01f;"), "values of out are wrong"}});
}

BOOST_AUTO_TEST_CASE(a_small_error_is_put_down_to_precision) {
  write_problem(relu);
  expect("--workload p.cpp",
         {{"rough.cpp", solve(relu + each + "out[i] *= 1.0003f;"), "as exact as TF32"}});
}

BOOST_AUTO_TEST_CASE(a_weak_check_is_reported) {
  write_problem(relu, "setup.check([&] { return out[0] >= 0; });");
  expect("--workload p.cpp", {{"right.cpp", solve(relu), ""}});
  BOOST_TEST(contains(records("out").at(0).warnings.at("weak check"),
                      "zeros, and another input's answer, and a spoiled element of out"));
}

BOOST_AUTO_TEST_CASE(a_check_is_not_weak_for_ignoring_an_unused_tail) {
  const std::string head = "for (int i = 0; i < 3; ++i) out[i] = in[i + 8];";
  write_problem(head,
                "setup.check([&] { return std::equal(out.begin(), out.begin() + 3, "
                "out.expected().begin()); });");
  expect("--workload p.cpp --length 1000", {{"right.cpp", solve(head), ""}});
  BOOST_TEST(!records("out").at(0).warnings.contains("weak check"));
}

BOOST_AUTO_TEST_CASE(a_check_that_crashes_on_wrong_answers_fails_no_right_one) {
  write_problem(relu,
                "setup.check([&] { if (out[0] < 0) std::abort(); return std::ranges::equal(out, "
                "out.expected()); });");
  write("a.cpp", solve(relu));
  const Ran ran = histofw("check a.cpp --workload p.cpp");
  BOOST_TEST(exited_with(ran, 0));
  BOOST_TEST(contains(ran.out, "crashes on an untouched output"));
}

BOOST_AUTO_TEST_CASE(a_problem_that_fails_gets_the_blame) {
  write("a.cpp", solve(relu));
  for (const auto& [reference, setup, cause] :
       {std::tuple<std::string, std::string, std::string>{"*(volatile int*)0 = 0;", "",
                                                          "in the reference: signal 11"},
        {each + "out[i] = in[i + 1];", "", "in the reference: signal 11"},
        {"sleep(100);", "", "in the reference: stopped"},
        {relu, "setup.check([] { return false; });",
         "does not pass the answer of its own reference"},
        {relu, "setup.require(length % 2 == 1, \"length must be odd\");", "p: length must be odd"},
        {relu, "setup.key(\"samples\", 3);", "a name that histofw uses"},
        {"oops", "", "p.cpp:5"}}) {
    write_problem(reference, setup);
    const Ran ran = histofw("--workload p.cpp --algorithm a.cpp --timeout 1");
    BOOST_TEST(exited_with(ran, 1));
    BOOST_TEST(contains(ran.err, cause));
  }
}

BOOST_AUTO_TEST_CASE(a_key_never_reaches_the_reference_as_another_value) {
  for (const auto& [key, cause] :
       {std::pair{"2.5", "a real number is returned"}, {"-1", "does not fit"}}) {
    write("p.cpp", std::string(R"(#include <histofw/problem.hpp>
void reference(int* out, unsigned long) { *out = 1; }
HISTOFW_PROBLEM("p", reference, [](histofw::Setup& setup) {
  return std::tuple(setup.output<int>("out", {1}), setup.key("by", )") +
                       key + "));\n})");
    write("a.cpp", "void solve(int* out, unsigned long) { *out = 1; }");
    const Ran ran = histofw("--workload p.cpp --algorithm a.cpp");
    BOOST_TEST(exited_with(ran, 1));
    BOOST_TEST(contains(ran.err, cause));
  }
}

BOOST_AUTO_TEST_CASE(structs_files_inout_arrays_and_openmp) {
  const std::string point = "struct Point { char tag; struct { double x; float y[2]; } at; };\n";
  const std::string body =
      "(Point* points, const unsigned char* steps, int count, float by) {\n#pragma omp parallel "
      "for\n"
      "  for (int i = 0; i < count; ++i) points[i].at.y[1] += by * steps[i]";
  write("p.cpp",
        "#include <histofw/problem.hpp>\n" + point + "void reference" + body + ";\n}\n" + R"(
HISTOFW_PROBLEM("move", reference, [](histofw::Setup& setup) {
  const auto file = setup.file();
  const int count = file ? file->size() : setup.size("count", 50);
  const auto points = setup.inout<Point>("points", {count});
  const auto steps = setup.input<unsigned char>("steps", {count});
  if (file) setup.assign(steps, std::vector<unsigned char>(file->begin(), file->end()));
  return std::tuple(points, steps, count, setup.key("by", 0.5));
}))");
  write("steps", "abc");
  const std::vector<Attempt> attempts = {
      {"serial.cpp", point + "void solve" + body + ";\n}\n", ""},
      {"off.cpp", point + "void solve" + body + " + (i == 2);\n}\n", "points[2], field 3, is"},
      {"other.cpp",
       "struct Point { int x; };\nvoid solve(Point*, const unsigned char*, int, float) {}",
       "void solve(Point* points, const std::uint8_t* steps, int count, float by)"}};
  expect("--workload p.cpp --by 2", attempts);
  expect("--workload p.cpp steps", attempts);
  BOOST_TEST((records("out").at(0).facts.at("by") == Value(0.5)));
  BOOST_TEST(records("out").at(0).work_bytes == 3 * (2 * 24 + 1));
  BOOST_TEST(run("--workload p.cpp").at(0).origin == path("serial.cpp"));
}

BOOST_AUTO_TEST_CASE(the_answer_is_saved_as_npy) {
  run("--workload transpose --rows 3 --cols 5 --save out.npy");
  const auto header = read_npy_header(File::open_to_read(path("out.npy")), "out.npy");
  BOOST_TEST(header.value().type_name() == "float32");
  BOOST_TEST((header.value().shape == std::vector<std::uint64_t>{5, 3}));
}

BOOST_AUTO_TEST_CASE(check_shows_the_smallest_sizes_that_fail) {
  write("swapped.cpp",
        "void solve(const float* in, float* out, int cols, int rows) {\n"
        "  for (int i = 0; i < rows * cols; ++i) out[i % cols * rows + i / cols] = in[i];\n}\n");
  const Ran ran = histofw("check swapped.cpp --workload transpose");
  BOOST_TEST(exited_with(ran, 2));
  BOOST_TEST(contains(ran.out, "of 6 values of out are wrong"));
  BOOST_TEST(exited_with(shell(ran.out.substr(ran.out.rfind("\nhistofw ") + 1)), 2));
}

BOOST_AUTO_TEST_CASE(a_size_that_must_have_one_value_leaves_the_edge_cases_of_the_others) {
  write_problem(relu, "setup.require(setup.size(\"radius\", 20) == 20, \"radius must be 20\");");
  write("a.cpp", solve("if (length != 1) " + relu));
  BOOST_TEST(
      contains(histofw("check a.cpp --workload p.cpp").out, "failing input: length=1 radius=20"));
}

BOOST_AUTO_TEST_CASE(a_refused_size_gives_way_to_the_next_that_is_taken) {
  write_problem(relu,
                "setup.require(length % 250 == 0 && setup.size(\"rows\", 96) % 48 == 0, \"no\");");
  write("a.cpp", solve("length -= length % 8;" + relu));
  BOOST_TEST(
      contains(histofw("check a.cpp --workload p.cpp").out, "failing input: length=250 rows="));
}

BOOST_AUTO_TEST_CASE(the_largest_value_of_a_size_is_an_edge_case) {
  write("p.cpp", R"(#include <histofw/problem.hpp>
    void reference(float* out, int window) { *out = window; }
    HISTOFW_PROBLEM("p", reference, [](histofw::Setup& setup) {
      const int window = setup.size("window", 31, 1, 101);
      return std::tuple(setup.output<float>("out", {1}), window);
    }))");
  write("a.cpp", "void solve(float* out, int window) { *out = window > 100 ? 100 : window; }");
  BOOST_TEST(contains(histofw("check a.cpp --workload p.cpp").out, "window=101"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
