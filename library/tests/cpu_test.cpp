// The public C++ functions on the CPU. The Python tests compare the same code with NumPy at length.
#include <histofw/hist.hpp>

#include <cmath>
#include <limits>
#include <vector>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "check.hpp"

using namespace histofw::hist;
using namespace histofw::hist::test;

namespace {

using Counts = std::vector<std::uint64_t>;

template <class Sample>
Counts counts_of(const std::vector<Sample>& samples, Bins bins) {
  Counts counts(bins.size(), 99);
  histogram({samples.data(), samples.size(), bins}, counts.data());
  return counts;
}

void edges_are_numpys() {
  const Bins tenths = Bins::even(10, 0, 1);
  expect(counts_of<double>({.1, .2, .3, .6, .7}, tenths) == Counts{0, 1, 2, 0, 0, 1, 1, 0, 0, 0},
         "f64 tenths");
  expect(
      counts_of<float>({.1F, .2F, .3F, .6F, .7F}, tenths) == Counts{0, 1, 1, 1, 0, 0, 1, 1, 0, 0},
      "f32 tenths");
  expect(counts_of<int>({0, 1, 2, 3, 4, 7, 9, 10}, Bins::even(3, 0, 10)) == Counts{4, 1, 3}, "i32");
  expect(counts_of<int>({5, 5}, Bins::even(2, 5, 5)) == Counts{0, 2}, "an empty range widens");
  const std::vector<float> edges = {-1, 0, 1};
  expect(counts_of<double>({-0.0, 0, 1, 2, NAN}, Bins::edges(edges.data(), 3)) == Counts{0, 3},
         "given edges");
}

void values_may_reach_past_the_type() {
  using Limits = std::numeric_limits<std::int64_t>;
  expect(counts_of<std::uint8_t>({0, 1, 255}, Bins::values(4, -2)) == Counts{0, 0, 1, 1}, "u8");
  expect(counts_of<std::int8_t>({-128, 127}, Bins::values(3, 127)) == Counts{1, 0, 0}, "i8");
  expect(counts_of<std::uint64_t>({~0ULL, 0}, Bins::values(2, -1)) == Counts{0, 1}, "u64");
  expect(counts_of<std::int64_t>({Limits::min(), Limits::max()}, Bins::values(2, Limits::max())) ==
             Counts{1, 0},
         "i64");
}

void text_counts_as_bytes() {
  expect(counts_of<char>({'\xe9', 'a'}, Bins::values(1, 0xe9)) == Counts{1}, "char");
  expect(counts_of<std::byte>({std::byte{0xe9}}, Bins::values(1, 0xe9)) == Counts{1}, "std::byte");
}

void small_halves_count_while_subnormals_are_flushed() {
#ifdef __x86_64__
  const std::vector<std::uint16_t> halves(1 << 20, 0x300);  // 0.75 * 2^-14
  const std::vector<float> weights(halves.size(), 1);
  Request request{{halves.data(), Type::f16}, halves.size(), Bins::even(2, 0, 0x1p-14)};
  Counts counts(2);
  std::vector<double> sums(2);
  const unsigned before = _mm_getcsr();
  constexpr unsigned flushing = 0x8040;
  _mm_setcsr(before | flushing);
  histogram(request, counts.data(), 2);
  request.weights = weights.data();
  histogram(request, sums.data(), 2);
  expect((_mm_getcsr() & flushing) == flushing, "the caller's mode is kept");
  _mm_setcsr(before);
  expect(counts == Counts{0, 1 << 20} && sums == std::vector<double>{0, 1 << 20}, "small f16");
#endif
}

void a_result_lies_apart_from_the_request() {
  const std::vector<double> outside = {0, 1};
  std::vector<double> room = {0, 0, 0, 1, 0, 0};
  const double* const inside = &room[2];
  for (int role = 0; role < 5; ++role) {
    const auto array = [&](int at) { return at == role ? inside : outside.data(); };
    Request request{array(0), 2, Bins::edges(array(1), 2)};
    request.y_samples = array(2);
    request.y_bins = Bins::edges(array(3), 2);
    request.weights = array(4);
    for (const int at : {2, 3}) {
      expect_refusal("shares memory", [&] { histogram(request, &room[at]); });
    }
    for (const int at : {1, 4}) histogram(request, &room[at]);
    expect(room == std::vector<double>{0, 1, 0, 1, 1, 0}, "a result beside the request");
  }
}

void rows_of_weighted_pairs_add_up() {
  const std::vector<int> x = {0, 1, 1, 1};
  const std::vector<float> y = {0.25, 1, 0, 7};
  const std::vector<double> weights = {1, 2, 4, 8};
  std::vector<double> sums(8, 100);
  Request request{x.data(), 2, Bins::values(2)};
  request.y_samples = y.data();
  request.y_bins = Bins::even(2, 0, 1);
  request.weights = weights.data();
  request.rows = 2;
  request.add = true;
  histogram(request, sums.data());
  expect(sums == std::vector<double>{101, 100, 100, 102, 100, 100, 104, 100}, "weighted pairs");
}

void points_have_up_to_eight_axes() {
  const std::vector<float> points = {0, 0, 1, 1, 0, 1, 1, 0, 1, 0, 5, 0};
  Request request{points.data(), 4, Bins::even(2, 0, 1)};
  request.stride = 3;
  request.add_axis(&points[1], Bins::even(1, 0, 1));
  request.add_axis(&points[2], Bins::even(3, 0, 1));
  Counts counts(6);
  histogram(request, counts.data());
  expect(counts == Counts{0, 0, 1, 0, 0, 2}, "interleaved points");
  for (int axis = 3; axis < 8; ++axis) request.add_axis(points.data(), Bins::even(1 << 30, 0, 1));
  expect_refusal("too many bins", [&] { histogram(request, counts.data()); });
  expect_refusal("at most 8 axes", [&] { request.add_axis(points.data(), request.bins); });
}

void faulty_requests_are_refused() {
  const std::vector<float> samples = {1, 0, 2};
  const auto refuses = [&](const std::string& words, Bins bins) {
    expect_refusal(words, [&] { counts_of(samples, bins); });
  };
  refuses("no bins", Bins());
  refuses("integer samples", Bins::values(3));
  refuses("positive", Bins::even(0, 0, 1));
  refuses("below", Bins::even(1, 1, 0));
  refuses("not finite", Bins::even(1, 0, NAN));
  refuses("not finite in edges of f32", Bins::even(1, 0, 1e39));
  refuses("Too many bins", Bins::even(8, 1 << 24, (1 << 24) + 4));
  refuses("increase", Bins::edges(samples.data(), 3));
  Request request{samples.data(), 3, Bins::even(1, 0, 1)};
  double sum = 0;
  std::uint64_t count = 0;
  expect_refusal("needs weights", [&] { histogram(request, &sum); });
  request.weights = samples.data();
  expect_refusal("result of doubles", [&] { histogram(request, &count); });
  request.y_samples = samples.data();
  expect_refusal("need y_bins", [&] { histogram(request, &sum); });
  request.y_samples = {};
  request.y_bins = request.bins;
  expect_refusal("need y_samples", [&] { histogram(request, &sum); });
}

}  // namespace

int main() try {
  edges_are_numpys();
  values_may_reach_past_the_type();
  text_counts_as_bytes();
  small_halves_count_while_subnormals_are_flushed();
  a_result_lies_apart_from_the_request();
  rows_of_weighted_pairs_add_up();
  points_have_up_to_eight_axes();
  faulty_requests_are_refused();
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
