#include "rule.hpp"

#include <algorithm>
#include <limits>
#include <stdexcept>
#include <string>

#include "require.hpp"

namespace histofw::hist {
namespace {

__extension__ using Int128 = __int128;

void check_bin_count(uint64_t count) {
  if (count <= most_bins) return;
  throw std::invalid_argument(std::to_string(count) + " bins are too many; the limit is 2^30");
}

std::string edges_named(Type type) { return "edges of f" + std::to_string(8 * size_of(type)); }

Rule start_rule(Pointer samples, Rule::Kind kind, uint64_t count) {
  check_bin_count(count);
  require(is_aligned(samples), "the samples are not aligned to their size");
  Rule rule;
  rule.samples = samples.data;
  rule.type = samples.type;
  rule.kind = kind;
  rule.bins = static_cast<uint32_t>(count);
  return rule;
}

// The most that rounding to `type` changes a number up to `size`.
double rounding_error(Type type, double size) {
  if (type == Type::f16) return size * 0x1p-11 + 0x1p-25;
  return type == Type::f32 ? size * 0x1p-24 + 0x1p-150 : size * 0x1p-53 + 0x1p-1074;
}

float float_above(double value) {
  const auto near = static_cast<float>(value);
  return near > value ? near : std::nextafter(near, INFINITY);
}

// The margin adds up how far an edge can lie from its ideal place, and a sample's position from
// the true one.
template <class Real>
Scaling<Real> make_scaling(const EvenEdges& edges, double high, double bins) {
  const double width = high - edges.low;
  const double size = std::max(std::abs(edges.low), std::abs(high));
  const double factor = bins / width;
  constexpr double largest = std::numeric_limits<Real>::max() / 16;
  if (!(factor > 1 / largest && factor < largest && size < largest)) return {0, 0, 1};

  const Type steps = edges.single_steps ? Type::f32 : Type::f64;
  const double edge_error = 2 * rounding_error(steps, width) +
                            bins * rounding_error(steps, edges.step) + rounding_error(steps, size) +
                            rounding_error(edges.type, size);
  const Type real = sizeof(Real) == 4 ? Type::f32 : Type::f64;
  const double offset = -edges.low * factor;
  const double position_error =
      2 * rounding_error(real, size * factor) + std::abs(static_cast<Real>(offset) - offset) +
      rounding_error(real, bins + 1) + 6 * rounding_error(Type::f64, size * factor);
  const double margin = std::min(1.0, 1.01 * (edge_error * factor + position_error));
  return {static_cast<Real>(factor), static_cast<Real>(offset), static_cast<Real>(margin)};
}

}  // namespace

Bins Bins::values(size_t count, int64_t first) {
  Bins bins;
  bins.kind_ = Kind::values;
  bins.count_ = count;
  bins.first_ = first;
  return bins;
}

Bins Bins::even(size_t count, double low, double high) {
  Bins bins;
  bins.kind_ = Kind::even;
  bins.count_ = count;
  bins.low_ = low == high ? low - 0.5 : low;
  bins.high_ = low == high ? high + 0.5 : high;
  return bins;
}

Bins Bins::edges(Pointer edges, size_t edge_count) {
  require(edge_count > 0 && edges.data != nullptr, "there are no edges");
  Bins bins;
  bins.kind_ = Kind::edges;
  bins.count_ = edge_count - 1;
  bins.edges_ = edges;
  return bins;
}

Rule Rule::of_values(Pointer samples, uint64_t count, int64_t first) {
  require(is_integer(samples.type), "a bin for each value needs integer samples");
  Rule rule = start_rule(samples, Kind::values, count);
  const Int128 type_values = Int128{1} << 8 * size_of(samples.type);
  const Int128 type_first = is_signed_integer(samples.type) ? -type_values / 2 : 0;
  const Int128 begin = std::max<Int128>(first, type_first);
  const Int128 end = std::min(Int128{first} + count, type_first + type_values);
  if (begin >= end) return rule;
  rule.first_value = static_cast<uint64_t>(begin);
  rule.first_bin = static_cast<uint32_t>(begin - first);
  rule.value_count = static_cast<uint32_t>(end - begin);
  return rule;
}

Rule Rule::of_even(Pointer samples, uint64_t count, double low, double high, Type edge_type,
                   bool single_steps) {
  require(count > 0, "the number of bins must be positive");
  require(!(low > high), "the range's upper end is below its lower end");
  const double largest = edge_type == Type::f16   ? std::nextafter(65520.0, 0.0)
                         : edge_type == Type::f32 ? std::numeric_limits<float>::max()
                                                  : std::numeric_limits<double>::max();
  if (!(-low <= largest && high <= largest &&
        std::isfinite(single_steps ? static_cast<float>(high - low) : high - low))) {
    throw std::invalid_argument("the range is not finite in " + edges_named(edge_type));
  }
  Rule rule = start_rule(samples, Kind::even, count);
  const auto bins = static_cast<double>(count);
  const double step = single_steps ? static_cast<float>(high - low) / static_cast<float>(bins)
                                   : (high - low) / bins;
  const double last_edge = EvenEdges{high, 0, 0, edge_type, false}.at(0);
  rule.even = {low, step, last_edge, edge_type, single_steps};
  rule.in_double = make_scaling<double>(rule.even, high, bins);
  if (size_of(samples.type) <= 2 || samples.type == Type::f32) {
    rule.in_float = make_scaling<float>(rule.even, high, bins);
  }
  if (rule.in_float.is_usable()) {
    rule.float_low = static_cast<float>(low);
    rule.float_step = static_cast<float>(step);
    rule.float_past_range = float_above(last_edge);
  }
  for (uint32_t bin = 0; !rule.in_double.is_usable() && bin < rule.bins; ++bin) {
    if (rule.edge(bin) < rule.edge(bin + 1)) continue;
    throw std::invalid_argument("Too many bins for data range: " + edges_named(edge_type) +
                                " cannot tell " + std::to_string(count) + " of them apart");
  }
  return rule;
}

Rule Rule::of_edges(Pointer samples, uint64_t count, Pointer edges) {
  require(edges.type == Type::f32 || edges.type == Type::f64 ||
              (edges.type == samples.type && size_of(edges.type) == 8),
          "edges must be float, double, or of the samples' 64-bit integer type");
  require(is_aligned(edges), "the edges are not aligned to their size");
  Rule rule = start_rule(samples, Kind::edges, count);
  rule.edges = edges;
  return rule;
}

Rule Rule::of(Pointer samples, const Bins& bins, bool is_alone) {
  require(is_given(bins), "the request has no bins");
  if (bins.kind_ == Bins::Kind::values) return of_values(samples, bins.count_, bins.first_);
  if (bins.kind_ == Bins::Kind::edges) return of_edges(samples, bins.count_, bins.edges_);
  // numpy.histogram casts the edges to the samples' type, and numpy.histogramdd does not.
  const Type edge_type = !is_alone || is_integer(samples.type) ? Type::f64
                         : samples.type == Type::bf16          ? Type::f32
                                                               : samples.type;
  return of_even(samples, bins.count_, bins.low_, bins.high_, edge_type);
}

void Rule::extend_to(double high) {
  const double further = 1.01 * (high - even.high) / even.step;
  in_double.margin += further;
  in_float.margin += static_cast<float>(further);
  even.high = high;
  float_past_range = float_above(high);
}

}  // namespace histofw::hist
