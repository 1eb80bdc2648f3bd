// A whole request, checked and worked out. Its axes say which bin a sample belongs to, and its
// content says what a bin holds. Any axes go with any content.
#pragma once

#include <array>
#include <span>

#include "rule.hpp"

namespace histofw::hist {

// Only the CPU has means. A GPU makes the two passes for sums and counts about as quickly.
enum class Content : uint8_t { counts, sums, minima, maxima, means };

struct Problem {
  std::array<Rule, most_axes> axes{};
  uint32_t axis_count = 1;
  Content content = Content::counts;
  bool add = false;            // for counts and sums
  bool deterministic = false;  // for sums
  View weights{};
  // If set, plain sums and means are of the weights' squared distances from their bins' centers.
  const double* centers = nullptr;
  uint64_t length = 0;
  uint64_t rows = 1;
  uint64_t columns = 1;  // as in Steps; it divides `rows`

  // These throw std::invalid_argument. Only to_run asks that the pointers be set.
  static Problem of(const Request& request, Content content);
  static Problem to_run(const Request& request, Pointer result);
  void check() const;
  void check_apart_from(const void* result) const;

  std::span<const Rule> rules() const { return {axes.data(), axis_count}; }
  bool has_weights() const { return content != Content::counts; }
  // Whether a sample's bin follows from its bits alone.
  bool has_one_plain_axis() const { return axis_count == 1 && !axes[0].has_flow; }

  // In each row.
  uint64_t bins() const;

  // Whether each array's rows lie end to end, with no gaps.
  bool is_dense() const;
  // Whether each array's columns take turns, with no gaps, as an image's channels do.
  bool is_interleaved() const;

  // The same arrays from a row and a sample of it on.
  Problem from(uint64_t row, uint64_t sample) const;
};

// Grows with a weight for maxima, and falls for minima, so that both keep the largest key. An empty
// bin has the key 0, which reads as NaN. As in SciPy, a NaN wins a maximum and loses a minimum.
HISTOFW_PORTABLE uint64_t key_of(double weight, Content content) {
  const uint64_t rank =
      weight == weight ? Order<uint64_t>(Type::f64).rank(bits_as<uint64_t>(weight)) : ~uint64_t{0};
  return content == Content::minima ? ~rank : rank;
}

HISTOFW_PORTABLE double weight_of(uint64_t key, Content content) {
  return bits_as<double>(Order<uint64_t>(Type::f64).bits(content == Content::minima ? ~key : key));
}

}  // namespace histofw::hist
