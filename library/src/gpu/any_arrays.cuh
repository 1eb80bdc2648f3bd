// The reader for any axes, types, rules and steps. It branches on them once a tile, and so needs no
// kernel for each mix. Most of it is real calls, because a copy in each kernel would take long to
// compile.
#pragma once

#include "locators.cuh"
#include "tile.cuh"

namespace histofw::hist::gpu {

__device__ __forceinline__ uint64_t index_in(const Job& job, const Steps& steps, uint32_t flat) {
  return steps.index(flat / job.row_length, job.columns, flat % job.row_length);
}

// A tile's samples from one array.
template <class T, class Wide = T>
__device__ __forceinline__ Items<Wide> gather(const Job& job, const void* array, const Steps& steps,
                                              Tile tile) {
  Items<Wide> items{};
  if (job.is_dense) {
    const Items<T> loaded = load<T>(array, tile);
    for_each_item([&](uint32_t item) { items.at[item] = loaded.at[item]; });
    return items;
  }
  // The next axis may want the neighbours of these samples, so they may stay in the cache.
  const auto first = static_cast<uint32_t>(tile.first);
  const T* at = static_cast<const T*>(array) + index_in(job, steps, first);
  if (job.plan.joined_rows != 0) {
    // A thread's samples may then lie in several rows.
#pragma unroll 1
    for (uint32_t item = 0; item < tile_width; ++item) {
      const uint64_t index = index_in(job, steps, first + item * tile.stride);
      const T sample = tile.has(item) ? __ldg(static_cast<const T*>(array) + index) : T{};
      for_each_item([&](uint32_t own) { items.at[own] = own == item ? sample : items.at[own]; });
    }
    return items;
  }
  for_each_item([&](uint32_t item) {
    items.at[item] = tile.has(item) ? __ldg(at) : T{};
    at += tile.stride * steps.sample;
  });
  return items;
}

__device__ __forceinline__ Items<uint64_t> load_widened(const Job& job, const Rule& rule,
                                                        Tile tile) {
  Items<uint64_t> samples;
  const auto each = [&](const auto& change) {
    for_each_item([&](uint32_t item) { samples.at[item] = change(samples.at[item]); });
  };
  with_bits(rule.type, [&](auto bits) {
    samples = gather<decltype(bits), uint64_t>(job, rule.samples, rule.steps, tile);
  });
  if (size_of(rule.type) == 8) return samples;
  if (rule.type == Type::f32) {
    each([](uint64_t bits) { return widen(bits_as<float>(static_cast<uint32_t>(bits))); });
  } else if (rule.type == Type::f16) {
    each([](uint64_t bits) { return widen(static_cast<Half>(static_cast<uint16_t>(bits))); });
  } else if (rule.type == Type::bf16) {
    each([](uint64_t bits) { return widen(static_cast<BrainFloat>(static_cast<uint16_t>(bits))); });
  } else if (is_signed_integer(rule.type)) {
    const uint64_t sign = uint64_t{1} << (8 * size_of(rule.type) - 1);
    each([&](uint64_t bits) { return (bits ^ sign) - sign; });
  }
  return samples;
}

__device__ __noinline__ inline uint32_t bin_by_search(const Rule& rule, uint64_t widened) {
  return rule.bin_by_search(widened);
}

struct Located {
  Items<uint32_t> bins;
  uint64_t largest;
};

__device__ __forceinline__ Located locate_widened(const Job& job, uint32_t axis,
                                                  const Items<uint64_t>& samples) {
  const Rule& rule = job.rules[axis];
  Located located{};
  const auto each = [&](const auto& bin_of) {
    for_each_item([&](uint32_t item) { located.bins.at[item] = bin_of(item); });
    return located;
  };
  if (rule.kind == Rule::Kind::values) {
    for_each_item(
        [&](uint32_t item) { located.largest = greater(located.largest, samples.at[item]); });
    return each([&](uint32_t item) { return rule.bin_of_value(samples.at[item]); });
  }
  if (rule.needs_search() && job.plan.index_cells[axis] == 0) {
    return each([&](uint32_t item) { return bin_by_search(rule, samples.at[item]); });
  }
  auto reals = bits_as<Items<double>>(samples);
  if (is_integer(rule.type)) {
    for_each_item([&](uint32_t item) { reals.at[item] = to_double(samples.at[item], rule.type); });
  }
  if (!rule.needs_search()) {
    return each([&](uint32_t item) { return rule.bin_by_scaling(reals.at[item]); });
  }
  const EdgeIndex<double> index = index_in_shared<double>(job, axis);
  return each([&](uint32_t item) { return index.bin_of(reals.at[item]); });
}

__device__ __noinline__ inline uint32_t cell_of(const Rule& rule, uint32_t bin, uint64_t widened) {
  return rule.cell_of(bin, widened);
}

__device__ __noinline__ inline Located locate_axis(const Job& job, uint32_t axis, Tile tile) {
  const Rule& rule = job.rules[axis];
  const Items<uint64_t> samples = load_widened(job, rule, tile);
  Located located = locate_widened(job, axis, samples);
  if (!rule.has_flow) return located;
  for_each_item([&](uint32_t item) {
    uint32_t& bin = located.bins.at[item];
    bin = bin < rule.bins ? bin + 1 : cell_of(rule, bin, samples.at[item]);
  });
  return located;
}

__device__ __noinline__ inline Items<uint32_t> locate_floats(const Job& job, uint32_t axis,
                                                             Tile tile) {
  const Rule& rule = job.rules[axis];
  Items<uint32_t> items = gather<uint32_t>(job, rule.samples, rule.steps, tile);
  for_each_item(
      [&](uint32_t item) { items.at[item] = ByScaling<float>(job, axis)(items.at[item]); });
  return items;
}

__device__ __noinline__ inline Items<double> gather_weights(const Job& job, Tile tile) {
  const View& weights = job.weights;
  return weights.type == Type::f64 ? gather<double>(job, weights.data, weights.steps, tile)
                                   : gather<float, double>(job, weights.data, weights.steps, tile);
}

class AnyArrays {
 public:
  static constexpr bool joins_rows = true;
  struct Fetched {};

  __device__ __forceinline__ explicit AnyArrays(const Job& job) : job_(job) {
#pragma unroll 1
    for (uint32_t axis = 0; axis < job.axis_count; ++axis) {
      if (job.plan.index_cells[axis] != 0) build_index<double>(job, axis);
    }
  }
  __device__ __forceinline__ static void warm_up(const Job&, Share) {}

  template <class Table>
  __device__ __forceinline__ void read(uint64_t start, uint32_t length, Share share, Table& table) {
    read_tiles(*this, start, length, share, table);
  }

  // Registers cannot hold a tile ahead.
  __device__ __forceinline__ Fetched fetch(Tile) { return {}; }

  __device__ __forceinline__ Items<uint32_t> locate(Tile tile, Fetched) {
    Items<uint32_t> bins;
    for_each_item([&](uint32_t item) { bins.at[item] = tile.has(item) ? 0 : no_bin; });
    if (job_.plan.joined_rows != 0) {
      const auto first = static_cast<uint32_t>(tile.first);
      for_each_item(
          [&](uint32_t item) { bins.at[item] |= (first + item * tile.stride) / job_.row_length; });
    }
#pragma unroll 1
    for (uint32_t axis = 0; axis < job_.axis_count; ++axis) {
      const Located located = job_.rules[axis].is_f32_even()
                                  ? Located{locate_floats(job_, axis, tile), 0}
                                  : locate_axis(job_, axis, tile);
      const uint32_t count = job_.rules[axis].cells();
      largest_ = greater(largest_, located.largest);
      for_each_item([&](uint32_t item) {
        const uint32_t inner = located.bins.at[item];
        uint32_t& outer = bins.at[item];
        outer = inner < count && outer != no_bin ? outer * count + inner : no_bin;
      });
    }
    return bins;
  }

  __device__ __forceinline__ Items<double> weigh(Tile tile, Fetched) {
    return gather_weights(job_, tile);
  }

  __device__ __forceinline__ void finish(const Job& job) { report_largest(job, largest_); }

 private:
  const Job& job_;
  uint64_t largest_ = 0;
};

}  // namespace histofw::hist::gpu
