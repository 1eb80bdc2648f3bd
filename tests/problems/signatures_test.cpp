// Solutions that were written for another harness, and differ harmlessly from the problem.
#include <histofw/random.hpp>

#include <cstring>

#include "tests/problems/fixture.hpp"
#include "worker/call_values.hpp"

namespace histofw::test {

struct Signatures : SourceFixture {
  static std::string product(const std::string& head) {
    return head +
           " {\n"
           "  for (long row = 0; row < long(m); ++row)\n"
           "    for (long col = 0; col < long(n); ++col) {\n"
           "      float sum = 0;\n"
           "      for (long at = 0; at < long(k); ++at) sum += a[row * k + at] * b[at * n + col];\n"
           "      c[row * n + col] = sum;\n"
           "    }\n"
           "}\n";
  }

  template <class To, class From>
  static std::optional<To> converted(From value, const char* from, const char* to) {
    const auto given = std::as_bytes(std::span(&value, 1));
    const auto bytes = converted_value({given.begin(), given.end()}, from, to);
    if (!bytes) return std::nullopt;
    BOOST_TEST_REQUIRE(bytes->size() == sizeof(To));
    To result{};
    std::memcpy(&result, bytes->data(), sizeof result);
    return result;
  }

  const std::string arrays = "(const float* a, const float* b, float* c, ";
  const std::string flags = "--workload matmul --m 5 --n 300 --k 11";
};

BOOST_FIXTURE_TEST_SUITE(problems_signatures, Signatures)

BOOST_AUTO_TEST_CASE(a_value_is_converted_only_if_it_stays_the_same) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const auto value = static_cast<std::int64_t>(random.next()) >> random.below(64);
    BOOST_TEST((converted<int>(value, "i8", "i4") ==
                (std::in_range<int>(value) ? std::optional<int>(value) : std::nullopt)));
    BOOST_TEST((converted<std::uint64_t>(value, "i8", "u8") ==
                (value >= 0 ? std::optional<std::uint64_t>(value) : std::nullopt)));
  }
  BOOST_TEST((converted<std::int64_t>(-3, "i4", "i8") == -3));
  BOOST_TEST((converted<double>(0.1F, "f4", "f8") == double{0.1F}));
  BOOST_TEST((converted<float>(2.5, "f8", "f4") == 2.5F));
  BOOST_TEST(!converted<float>(0.1, "f8", "f4"));
}

BOOST_AUTO_TEST_CASE(other_integers_a_missing_const_and_the_name_solution_are_taken) {
  const std::string sizes = "unsigned long m, unsigned long n, unsigned long k)";
  expect(flags,
         {{"wide.cpp", product("extern \"C\" void solution" + arrays + sizes), ""},
          {"bare.cpp",
           product("void solve(float* a, float* b, float* c, short m, long n, unsigned k)") +
               "void solve_setup(long m, int n, short k) { if (m + n + k != 316) throw 1; }",
           ""},
          {"both.cpp", "struct solution {};\n" + product("void solve" + arrays + sizes), ""},
          {"tiny.cpp", product("void solve" + arrays + "int m, unsigned char n, int k)"),
           "parameter 5 of solve has a type that cannot hold"},
          {"real.cpp", "void solve" + arrays + "float, int, int) {}", "must be 'int m'"},
          {"by_reference.cpp", "void solve(const float*, const float*, float&, int, int, int) {}",
           "must be 'float* c'"},
          {"cuda.cpp", "__global__ void kernel() {}", "the ending .cu"}});
  BOOST_TEST(records("out").at(3).status == Status::skipped);
}

BOOST_AUTO_TEST_CASE(sizes_in_another_order_are_named) {
  const std::string advice = "if it gets its sizes as m, k, n. The problem gives them as m, n, k.";
  expect(flags, {{"mkn.cpp", product("void solve" + arrays + "int m, int k, int n)"), advice},
                 {"idle.cpp", "void solve" + arrays + "int, int, int) {}", "never written"}});
  BOOST_TEST(!contains(records("out").at(1).message, "its sizes"));
  BOOST_TEST(contains(histofw("check mkn.cpp --workload matmul").out, "if it gets its sizes as"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
