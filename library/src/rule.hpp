// Which bin a sample belongs to. Every way of finding it gives `bins` or more where there is none.
#pragma once

#include <cmath>

#include "view.hpp"

namespace histofw::hist {

inline constexpr uint32_t no_bin = ~uint32_t{0};
inline constexpr uint64_t most_bins = 1 << 30;

// Edges as numpy.linspace makes them: a product and a sum, each rounded, and a cast.
struct EvenEdges {
  double low;
  double step;
  double high;
  Type type;          // f16, f32 or f64
  bool single_steps;  // the product and the sum are made in f32

  HISTOFW_PORTABLE static double round_to_half(double value) {
    const uint64_t power = bits_as<uint64_t>(value) & 0x7FF0000000000000;
    const double shift = greater(bits_as<double>(power), 0x1p-14) * 0x1.8p42;
    return (value + shift) - shift;
  }

  // Any edge but the last, which is `high`.
  template <bool MayBeHalf = true>
  HISTOFW_PORTABLE double at(int32_t index) const {
#ifdef __CUDA_ARCH__
    double product = __dmul_rn(index, step);  // never fused with the sum
#else
    double product = index * step;  // the build forbids fusing
#endif
    product = single_steps ? static_cast<float>(product) : product;
    const double sum = product + low;
    if (MayBeHalf && type == Type::f16) return round_to_half(sum);
    return type == Type::f32 ? static_cast<float>(sum) : sum;
  }

  // For a sample in one of the two bins that meet at an edge.
  template <bool MayBeHalf>
  HISTOFW_PORTABLE uint32_t bin_beside(int32_t edge, double sample, uint32_t bins) const {
    const auto above = static_cast<uint32_t>(edge);
    const uint32_t is_below = sample < at<MayBeHalf>(edge);
    const uint32_t is_inside = sample <= high;
    return above - (above == bins ? is_inside : is_below);
  }
};

// Scaling a sample gives its position in units of bins, to within `margin`. That settles its bin
// unless it is so close to a whole number, and then one comparison with that edge does.
template <class Real>
struct Scaling {
  Real factor;
  Real offset;
  Real margin;

  constexpr bool is_usable() const { return margin < Real{0.25}; }

  struct Position {
    int32_t edge;  // the nearest
    Real distance;

    HISTOFW_PORTABLE uint32_t bin() const { return static_cast<uint32_t>(edge) - (distance < 0); }
  };

  // Adding 1.5 times a large power of two rounds to an integer, and leaves it in the low bits.
  HISTOFW_PORTABLE Position position(Real sample) const {
    const Real scaled = sample * factor + offset;
    if constexpr (sizeof(Real) == 4) {
      // A usable margin means fewer than 2^22 bins, and what is too large for this lands past them.
      const float shifted = scaled + 0x1.8p23F;
      return {static_cast<int32_t>(bits_as<uint32_t>(shifted) - 0x4B400000),
              scaled - (shifted - 0x1.8p23F)};
    } else {
      const double shifted = scaled + 0x1.8p52;
      return {fabs(scaled) < 0x1.8p30 ? static_cast<int32_t>(bits_as<uint64_t>(shifted)) : -2,
              scaled - (shifted - 0x1.8p52)};
    }
  }
  HISTOFW_PORTABLE bool is_in_doubt(Position at) const { return std::abs(at.distance) <= margin; }
};

// One dimension of a request, checked and worked out.
struct Rule {
  enum class Kind : uint8_t { values, even, edges };

  const void* samples = nullptr;
  Type type = Type::u8;
  Kind kind = Kind::values;
  bool has_flow = false;  // a cell before the bins and one after them take the samples outside
  uint32_t bins = 0;
  Steps steps{};

  // Of the values that have a bin, those that the type can hold.
  uint64_t first_value = 0;
  uint32_t first_bin = 0;
  uint32_t value_count = 0;

  EvenEdges even{};
  Scaling<float> in_float{0, 0, 1};
  Scaling<double> in_double{0, 0, 1};
  float float_low = 0;
  float float_step = 0;
  float float_past_range = 0;

  Pointer edges{};

  // These throw std::invalid_argument.
  static Rule of_values(Pointer samples, uint64_t count, int64_t first);
  static Rule of_even(Pointer samples, uint64_t count, double low, double high, Type edge_type,
                      bool single_steps = false);
  static Rule of_edges(Pointer samples, uint64_t count, Pointer edges);
  static Rule of(Pointer samples, const Bins& bins, bool is_alone);
  static bool is_given(const Bins& bins) { return bins.kind_ != Bins::Kind::none; }

  // Lets the last of the even bins reach a little further, as SciPy's does.
  void extend_to(double high);

  View array() const { return {{samples, type}, steps}; }
  constexpr uint32_t cells() const { return bins + (has_flow ? 2 : 0); }
  constexpr bool has_integer_edges() const { return kind == Kind::edges && is_integer(edges.type); }
  constexpr bool is_f32_even() const {
    return type == Type::f32 && in_float.is_usable() && even.type != Type::f16 && !has_flow;
  }
  constexpr bool needs_search() const { return kind != Kind::values && !in_double.is_usable(); }

  HISTOFW_PORTABLE uint32_t bin_of_value(uint64_t widened) const {
    const uint64_t place = widened - first_value;
    return place < value_count ? first_bin + static_cast<uint32_t>(place) : no_bin;
  }

  HISTOFW_PORTABLE uint32_t bin_by_scaling(double sample) const {
    const auto at = in_double.position(sample);
    if (__builtin_expect(!in_double.is_in_doubt(at), 1)) return at.bin();
    return even.bin_beside<true>(at.edge, sample, bins);
  }

  HISTOFW_PORTABLE double edge(uint32_t index) const {
    if (kind == Kind::even) return index == bins ? even.high : even.at(static_cast<int32_t>(index));
    return edges.type == Type::f32 ? static_cast<const float*>(edges.data)[index]
                                   : static_cast<const double*>(edges.data)[index];
  }

  // The plain way, which suits any rule.
  HISTOFW_PORTABLE uint32_t bin_by_search(uint64_t widened) const {
    if (kind == Kind::values) return bin_of_value(widened);
    if (!has_integer_edges()) {
      return search(to_double(widened, type), [&](uint32_t index) { return edge(index); });
    }
    const Order<uint64_t> order(type);
    const auto* integers = static_cast<const uint64_t*>(edges.data);
    return search(order.rank(widened), [&](uint32_t index) { return order.rank(integers[index]); });
  }

  // With has_flow, from the bin that was found. Only NaN has no cell.
  HISTOFW_PORTABLE uint32_t cell_of(uint32_t bin, uint64_t widened) const {
    if (bin < bins) return bin + 1;
    if (has_integer_edges()) {
      const Order<uint64_t> order(type);
      const uint64_t first = *static_cast<const uint64_t*>(edges.data);
      return order.rank(widened) < order.rank(first) ? 0 : bins + 1;
    }
    const double sample = to_double(widened, type);
    if (sample != sample) return no_bin;
    return sample < edge(0) ? 0 : bins + 1;
  }

 private:
  template <class Key, class Edge>
  HISTOFW_PORTABLE uint32_t search(Key sample, const Edge& edge_at) const {
    if (!(sample >= edge_at(0) && sample <= edge_at(bins))) return no_bin;
    uint32_t bin = 0;
    for (uint32_t left = bins; left > 1; left -= left / 2) {
      bin += sample >= edge_at(bin + left / 2) ? left / 2 : 0;
    }
    return bin;
  }
};

}  // namespace histofw::hist
