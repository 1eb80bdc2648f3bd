#include "host_counter.hpp"

#include <algorithm>
#include <cstring>

namespace histofw::cpu {
namespace {

// Long enough to pay for a counter's tables, and short enough that the threads end together.
constexpr std::size_t piece_bytes = 1 << 20;
constexpr std::size_t table_budget_bytes = 256 << 20;

template <class Sample>
void count_wide(std::span<const Sample> samples, const Histogram::Shape& shape, std::size_t copies,
                std::uint64_t* table) {
  constexpr std::size_t group = 16;
  const auto from_value = static_cast<std::uint32_t>(shape.from_value);
  const std::uint32_t bins = shape.bins();
  const auto add = [=](std::uint64_t* copy, Sample sample, std::uint64_t times) {
    const std::uint32_t bin = static_cast<std::uint32_t>(sample) - from_value;
    if (bin < bins) copy[bin] += times;
  };
  // With several copies, equal neighbours do not wait for each other.
  const std::size_t step = copies == 1 ? 0 : bins;
  for (; samples.size() > group; samples = samples.subspan(group)) {
    if (samples[0] == samples[group] &&
        std::memcmp(samples.data(), samples.data() + 1, group * sizeof(Sample)) == 0) {
      add(table, samples[0], group);
      continue;
    }
#pragma GCC unroll 16
    for (std::size_t at = 0; at < group; ++at) add(table + at % 4 * step, samples[at], 1);
  }
  for (const Sample sample : samples) add(table, sample, 1);
}

}  // namespace

HostCounter::HostCounter(const Histogram::Shape& shape, int wanted, const std::string& instructions)
    : shape_(shape),
      count_bytes_(choose_count_bytes(instructions)),
      copies_(shape.sample_type != SampleType::u8 && shape.bins() <= 1024 ? 4 : 1) {
  // The spare cache lines keep two threads' small tables apart.
  const std::size_t entries = copies_ * shape.bins() + 16;
  const std::size_t worthwhile = std::min<std::size_t>(
      (shape.bytes() + piece_bytes - 1) / piece_bytes, table_budget_bytes / (8 * shape.bins()));
  tables_.resize(std::clamp<std::size_t>(worthwhile, 1, wanted));
  for (auto& table : tables_) table.resize(entries);
}

void HostCounter::count(int thread, PieceQueue& queue) {
  std::vector<std::uint64_t>& table = tables_[thread];
  std::fill(table.begin(), table.end(), 0);
  ByteCounts bytes{};
  for (auto piece = queue.claim(piece_bytes); !piece.empty(); piece = queue.claim(piece_bytes)) {
    with_sample_type(shape_.sample_type, [&]<class Sample>(Sample) {
      if constexpr (sizeof(Sample) == 1) {
        count_bytes_(piece, bytes);
      } else {
        count_wide(Histogram::Input{piece, false}.samples<Sample>(), shape_, copies_, table.data());
      }
    });
  }
  const std::uint32_t bins = shape_.bins();
  for (std::uint32_t value = 0; value < bytes.size(); ++value) {
    const std::uint32_t bin = value - static_cast<std::uint32_t>(shape_.from_value);
    if (bin < bins) table[bin] += bytes[value];
  }
  for (std::size_t copy = 1; copy < copies_; ++copy) {
    for (std::size_t bin = 0; bin < bins; ++bin) table[bin] += table[copy * bins + bin];
  }
}

std::span<const std::uint64_t> HostCounter::sum(Context& context) {
  const std::size_t bins = shape_.bins();
  std::vector<std::uint64_t>& totals = tables_.front();
  const int adders = bins < 32768 ? 1 : threads();
  context.parallel(adders, [&](int adder) {
    const std::size_t end = bins * (adder + 1) / adders;
    for (int thread = 1; thread < threads(); ++thread) {
      const std::uint64_t* counts = tables_[thread].data();
      for (std::size_t bin = bins * adder / adders; bin < end; ++bin) totals[bin] += counts[bin];
    }
  });
  return std::span(totals).first(bins);
}

}  // namespace histofw::cpu
