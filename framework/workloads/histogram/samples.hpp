// Making a histogram's input, from a file or a generator.
#pragma once

#include <histofw/histogram.hpp>

#include <cstdint>
#include <span>
#include <utility>

#include "workloads/workload.hpp"

namespace histofw::histogram {

inline constexpr std::int64_t max_bins = 1 << 24;

// Throws UsageError for a file that is no whole number of samples, or an input too large to hold.
Histogram::Shape shape_of(const InputSpec& input);

// The lowest and highest value that has a bin and fits the sample type. The first is above the
// second if there is none.
std::pair<std::int64_t, std::int64_t> countable_values(const Histogram::Shape& shape);

void make_samples(const InputSpec& input, const Histogram::Shape& shape,
                  std::span<std::uint8_t> target);

}  // namespace histofw::histogram
