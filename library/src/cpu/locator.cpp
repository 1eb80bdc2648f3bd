#include "locator.hpp"

#include <algorithm>
#include <utility>

#include "vectorized.hpp"

namespace histofw::hist::cpu {
namespace {

// The samples as Reals, in `buffer` if they are of another type.
template <class Real>
const Real* convert(Pointer samples, size_t length, Real* buffer) {
  if (samples.type == Pointer(buffer).type) return static_cast<const Real*>(samples.data);
  with_type(samples.type, [&]<class T>(T) {
    if constexpr (sizeof(Real) == 8 || sizeof(T) <= 2) {
      vectorized([=, from = static_cast<const T*>(samples.data)] {
        for (size_t at = 0; at < length; ++at) buffer[at] = static_cast<Real>(value_of(from[at]));
      });
    }
  });
  return buffer;
}

void locate_values(const Rule& rule, const void* samples, size_t length, uint32_t* bins) {
  with_type(rule.type, [&]<class T>(T) {
    if constexpr (std::is_integral_v<T>) {
      using Place = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
      vectorized([=, from = static_cast<const T*>(samples), none = rule.bins,
                  first = static_cast<Place>(rule.first_value), count = rule.value_count,
                  first_bin = rule.first_bin] {
        for (size_t at = 0; at < length; ++at) {
          const Place place = static_cast<Place>(widen(from[at])) - first;
          bins[at] = place < count ? first_bin + static_cast<uint32_t>(place) : none;
        }
      });
    }
  });
}

// A group with a sample in doubt is done again, comparing each with its nearest edge.
template <class Real>
void locate_even(const Rule& rule, Scaling<Real> scaling, const void* samples, size_t length,
                 uint32_t* bins) {
  alignas(64) Block<Real> buffer;
  const Real* const reals = convert({samples, rule.type}, length, buffer.data());
  vectorized([=, &rule, none = rule.bins] {
    const auto locate_group = [&](const Real* __restrict from, uint32_t* __restrict to, auto size) {
      uint32_t doubts = 0;
      for (size_t at = 0; at < size; ++at) {
        const auto position = scaling.position(from[at]);
        to[at] = std::min(position.bin(), none);
        doubts |= scaling.is_in_doubt(position) ? ~0U : 0;
      }
      if (doubts == 0) return;
      const auto compare = [&](auto may_be_half, auto single_steps, auto type) {
        EvenEdges edges = rule.even;
        edges.single_steps = single_steps;
        edges.type = type;
        for (size_t at = 0; at < size; ++at) {
          const int32_t edge = scaling.position(from[at]).edge;
          to[at] = std::min(edges.bin_beside<may_be_half>(edge, from[at], none), none);
        }
      };
      if (rule.even.type == Type::f16) return compare(std::true_type(), false, Type::f16);
      if (rule.even.type == Type::f64) return compare(std::false_type(), false, Type::f64);
      if (rule.even.single_steps) return compare(std::false_type(), true, Type::f32);
      compare(std::false_type(), false, Type::f32);
    };
    constexpr size_t group = 64;
    for (size_t at = 0; at < length; at += group) {
      locate_group(reals + at, bins + at, std::min(group, length - at));
    }
  });
}

uint64_t period_of(const Problem& problem) {
  const bool fits = problem.columns * problem.bins() <= most_bins;
  return problem.is_interleaved() && fits ? problem.columns : 1;
}

Problem with_columns_joined(Problem problem) {
  for (Rule& rule : problem.axes) rule.steps.sample = 1;
  problem.weights.steps.sample = 1;
  problem.length *= problem.columns;
  problem.rows /= std::exchange(problem.columns, 1);
  return problem;
}

}  // namespace

AxisLocator::AxisLocator(const Rule& rule, uint64_t samples) : rule_(rule) {
  if (!rule.needs_search() || rule.has_integer_edges() || rule.bins >= most_indexed_bins ||
      rule.bins > samples) {
    return;
  }
  edges_.resize(rule.bins + 1);
  for (uint32_t at = 0; at <= rule.bins; ++at) edges_[at] = rule.edge(at);
  cells_.resize(std::min<uint64_t>({64 * uint64_t{rule.bins}, samples / 32, 1 << 16}) + 1);
  index_.start(edges_.data(), rule.bins, cells_.data(), cells_.size());
  for (uint32_t cell = 0; cell < cells_.size(); ++cell) cells_[cell] = index_.describe(cell);
}

void AxisLocator::locate(const void* samples, size_t length, uint32_t* bins) const {
  locate_inside(samples, length, bins);
  if (!rule_.has_flow) return;
  with_type(rule_.type, [&]<class T>(T) {
    for (size_t at = 0; at < length; ++at) {
      const uint64_t widened = widen(static_cast<const T*>(samples)[at]);
      bins[at] = std::min(rule_.cell_of(bins[at], widened), rule_.cells());
    }
  });
}

void AxisLocator::locate_inside(const void* samples, size_t length, uint32_t* bins) const {
  if (rule_.kind == Rule::Kind::values) return locate_values(rule_, samples, length, bins);
  // With a wide margin, so many floats are in doubt that doubles are quicker.
  if (rule_.in_float.margin < 0.05F) {
    return locate_even(rule_, rule_.in_float, samples, length, bins);
  }
  if (rule_.in_double.is_usable())
    return locate_even(rule_, rule_.in_double, samples, length, bins);
  if (!cells_.empty()) {
    alignas(64) Block<double> buffer;
    const double* const reals = convert({samples, rule_.type}, length, buffer.data());
    const EdgeIndex<double> index = index_;
    for (size_t at = 0; at < length; ++at) bins[at] = std::min(index.bin_of(reals[at]), rule_.bins);
    return;
  }
  Block<uint64_t> widened;
  with_type(rule_.type, [&]<class T>(T) {
    for (size_t at = 0; at < length; ++at) widened[at] = widen(static_cast<const T*>(samples)[at]);
  });
  for (size_t at = 0; at < length; ++at) {
    bins[at] = std::min(rule_.bin_by_search(widened[at]), rule_.bins);
  }
}

Locator::Locator(const Problem& given)
    : period(period_of(given)),
      problem(period == 1 ? given : with_columns_joined(given)),
      bins(static_cast<uint32_t>(period * given.bins())) {
  for (const Rule& rule : problem.rules()) axes_.emplace_back(rule, given.rows * given.length);
  first_bins_.resize(period == 1 ? 0 : period + block_length);
  for (size_t at = 0; at < first_bins_.size(); ++at)
    first_bins_[at] = at % period * (bins / period);
}

void Locator::locate(uint64_t row, uint64_t first, size_t length, uint32_t* found) const {
  alignas(64) Gathered samples;
  alignas(64) Block<uint32_t> buffer;
  uint32_t cells = 1;
  for (uint32_t axis = 0; axis < problem.axis_count; ++axis) {
    const View array = problem.axes[axis].array();
    axes_[axis].locate(gather(array, array.at(row, problem.columns, first), length, samples.data()),
                       length, axis == 0 ? found : buffer.data());
    const uint32_t width = problem.axes[axis].cells();
    const uint32_t height = std::exchange(cells, cells * width);
    if (axis == 0) continue;
    vectorized([=, inner = buffer.data()] {
      for (size_t at = 0; at < length; ++at) {
        const uint32_t bin = inner[at];
        found[at] = bin < width && found[at] < height ? found[at] * width + bin : cells;
      }
    });
  }
  if (period == 1) return;
  vectorized([=, starts = &first_bins_[first % period], none = bins] {
    for (size_t at = 0; at < length; ++at) {
      const uint32_t bin = found[at] + starts[at];
      found[at] = found[at] < cells ? bin : none;
    }
  });
}

}  // namespace histofw::hist::cpu
