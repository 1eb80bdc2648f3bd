#include "counter.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "cpu.hpp"
#include "subnormals.hpp"

namespace histofw::hist::cpu {
namespace {

constexpr uint64_t most_pending = uint64_t{1} << 30;
constexpr size_t group = 16;
// A constant needs no register. The odd cells keep a bin's copies from lying 4 KiB apart.
constexpr size_t most_copied_bins = 1024;
constexpr size_t copied_stride = most_copied_bins + 272;
constexpr size_t word_values = 1 << 16;
// Interleaved bytes go to so many tables in turn, and each then meets only one of 2, 3 or 4
// columns.
constexpr size_t byte_lanes = 12;
constexpr size_t lane_stride = 256 + 16;

// A group of values in registers. Some cores make a load wait until they know the address of every
// earlier store, and then loading each value just before its increment takes several times as long.
template <class T>
class Group {
 public:
  [[gnu::always_inline]] explicit Group(const T* values) {
#pragma GCC unroll 8
    for (size_t at = 0; at < words_.size(); ++at) {
      uint64_t word = 0;
      memcpy(&word, values + at * per_word, sizeof word);
      asm volatile("" : "+r"(word));
      words_[at] = word;
    }
  }

  [[gnu::always_inline]] size_t operator[](size_t at) const {
    return static_cast<T>(words_[at / per_word] >> at % per_word * 8 * sizeof(T));
  }

  [[gnu::always_inline]] bool is_run() const {
    if (__builtin_expect(words_.front() != words_.back(), 1)) return false;
    uint64_t differences = words_[0] ^ std::rotl(words_[0], 8 * sizeof(T));
#pragma GCC unroll 8
    for (const uint64_t word : words_) differences |= word ^ words_[0];
    return differences == 0;
  }

 private:
  static constexpr size_t per_word = 8 / sizeof(T);
  std::array<uint64_t, group / per_word> words_;
};

[[gnu::always_inline]] inline void count_one(uint8_t* low_bytes, uint32_t* table, size_t index) {
  if (__builtin_expect(++low_bytes[index] == 0, 0)) table[index] += 256;
}

// Counts indexes in the table's copies, or in `low_bytes` unless that is null.
template <class T, class Prefetchers>
[[gnu::noinline]] void tally(const T* indexes, size_t length, uint32_t* table, size_t copy_stride,
                             uint8_t* low_bytes, Prefetchers ahead) {
  const T* const end = indexes + length / group * group;
  const auto for_each_index = [&](const auto& count) {
    for (; indexes != end; indexes += group) {
      for (Prefetcher& prefetch : ahead) prefetch();
      const Group<T> next(indexes);
      if (next.is_run()) {
        table[next[0]] += group;
        continue;
      }
#pragma GCC unroll 16
      for (size_t at = 0; at < group; ++at) count(at, next[at]);
    }
  };
  if (low_bytes != nullptr) {
    for_each_index([=](size_t, size_t index) { count_one(low_bytes, table, index); });
  } else if (copy_stride != 0) {
    for_each_index([=](size_t at, size_t index) { ++(table + at % 4 * copied_stride)[index]; });
  } else {
    for_each_index([=](size_t, size_t index) { ++table[index]; });
  }
  for (size_t at = 0; at < length % group; ++at) ++table[end[at]];
}

// AMD's cores increment a 32-bit counter twice as fast as a byte. Intel's are faster with bytes.
bool favours_wide_counters() {
#ifdef __x86_64__
  return __builtin_cpu_is("amd");
#else
  return false;
#endif
}

void empty_into(uint8_t* __restrict low_bytes, uint32_t* __restrict table, size_t size) {
  for (size_t at = 0; at < size; ++at) table[at] += std::exchange(low_bytes[at], 0);
}

}  // namespace

Counter::Counter(const Locator& locator, uint64_t* result, bool shares_rows, CountBytes count_bytes)
    : locator_(locator),
      problem_(locator.problem),
      result_(result),
      count_bytes_(count_bytes),
      bins_(locator.bins) {
  const uint64_t length = problem_.length;
  const Rule& x = problem_.axes[0];
  const uint32_t sample_bytes =
      problem_.axis_count == 1 && x.steps.sample == 1 ? size_of(x.type) : 0;
  const uint64_t period = locator.period;
  if (length < 4 * uint64_t{bins_} && !shares_rows) {
    method_ = Method::direct;
    return;
  }
  if (sample_bytes == 1 && period == 1 && length >= 4096) {
    method_ = Method::bytes;
  } else if (sample_bytes == 1 && byte_lanes % period == 0 && length >= 1 << 14) {
    method_ = Method::byte_columns;
    words_.resize(byte_lanes * lane_stride);
  } else if (sample_bytes == 2 && period == 1 && length >= 1 << 19) {
    method_ = Method::words;
    words_.resize(word_values);
    if (!favours_wide_counters()) low_bytes_.resize(word_values);
  } else {
    method_ = Method::table;
    // With several copies, equal neighbours do not wait for each other.
    if (bins_ <= most_copied_bins && length >= 16 * most_copied_bins) copy_stride_ = copied_stride;
    if (bins_ > 8192) low_bytes_.resize(bins_ + 1);
  }
  table_.resize(3 * copy_stride_ + bins_ + 1);
}

void Counter::add(uint64_t first, uint64_t length, uint64_t row, Stripes* stripes) {
  if (method_ == Method::direct) return add_located(row, first, length, result_ + row * bins_);
  for (const uint64_t end = first + length; first < end;) {
    if (pending_ == most_pending) finish(row, stripes);
    const uint64_t part = std::min(end - first, most_pending - pending_);
    const void* const samples = problem_.axes[0].array().at(row, problem_.columns, first);
    if (method_ == Method::bytes) {
      count_bytes_({static_cast<const uint8_t*>(samples), part}, bytes_);
    } else if (method_ == Method::byte_columns) {
      add_byte_columns(row, first, part);
    } else if (method_ == Method::words) {
      tally(static_cast<const uint16_t*>(samples), part, words_.data(), 0, low_bytes_.data(),
            std::array{locator_.prefetcher(problem_.axes[0].array(), row, first)});
    } else {
      add_located(row, first, part, nullptr);
    }
    pending_ += part;
    first += part;
  }
}

void Counter::add_located(uint64_t row, uint64_t first, uint64_t length, uint64_t* direct) {
  alignas(64) Block<uint32_t> bins;
  for (const uint64_t end = first + length; first < end; first += block_length) {
    const size_t size = std::min(end - first, uint64_t{block_length});
    locator_.locate(row, first, size, bins.data());
    const std::array ahead = {locator_.prefetcher(problem_.axes[0].array(), row, first),
                              locator_.prefetcher(problem_.axes[1].array(), row, first)};
    if (direct == nullptr) {
      tally(bins.data(), size, table_.data(), copy_stride_, low_bytes_.data(), ahead);
    }
    for (size_t at = 0; direct != nullptr && at < size; ++at) {
      if (bins[at] != bins_) ++direct[bins[at]];
    }
  }
}

void Counter::add_byte_columns(uint64_t row, uint64_t first, uint64_t length) {
  const View array = problem_.axes[0].array();
  const auto* const bytes = static_cast<const uint8_t*>(array.at(row, 1, 0));
  uint32_t* const tables = words_.data();
  const uint64_t end = first + length;
  const auto count_singly = [&](uint64_t until) {
    for (; first < until; ++first) ++tables[first % byte_lanes * lane_stride + bytes[first]];
  };
  constexpr size_t step = 4 * byte_lanes;
  count_singly(std::min(divide_up(first, byte_lanes) * byte_lanes, end));
  for (; first + step <= end; first += step) {
    __builtin_prefetch(bytes + std::min(first + 2048, end));
#pragma GCC unroll 3
    for (size_t start = 0; start < step; start += group) {
      const Group<uint8_t> next(bytes + first + start);
#pragma GCC unroll 16
      for (size_t at = 0; at < group; ++at)
        ++(tables + (start + at) % byte_lanes * lane_stride)[next[at]];
    }
  }
  count_singly(end);
}

template <class Bits, class Count>
void Counter::fold(Count* counts, size_t values, uint32_t column) {
  const uint32_t cells = problem_.axes[0].cells();
  constexpr size_t step = 256;
  std::array<Bits, step> bits;
  std::array<uint32_t, step> bins;
  for (size_t first = 0; first < values; first += step, counts += step) {
    if (std::accumulate(counts, counts + step, Count{0}) == 0) continue;
    std::iota(bits.begin(), bits.end(), first);
    locator_.first_axis().locate(bits.data(), step, bins.data());
    for (size_t at = 0; at < step; ++at)
      table_[bins[at] < cells ? column * cells + bins[at] : bins_] += std::exchange(counts[at], 0);
  }
}

void Counter::finish(uint64_t row, Stripes* stripes) {
  if (std::exchange(pending_, 0) == 0) return;
  if (method_ == Method::bytes) fold<uint8_t>(bytes_.data(), bytes_.size());
  empty_into(low_bytes_.data(), (words_.empty() ? table_ : words_).data(), low_bytes_.size());
  if (method_ == Method::words) fold<uint16_t>(words_.data(), words_.size());
  for (size_t lane = 0; method_ == Method::byte_columns && lane < byte_lanes; ++lane)
    fold<uint8_t>(&words_[lane * lane_stride], 256, lane % locator_.period);
  uint32_t* const table = table_.data();
  for (size_t copy = copy_stride_; copy != 0 && copy < table_.size(); copy += copy_stride_) {
    for (size_t bin = 0, bins = bins_; bin < bins; ++bin)
      table[bin] += std::exchange(table[copy + bin], 0);
  }
  uint64_t* const counts = result_ + row * bins_;
  Stripes::for_each_bin(stripes, bins_,
                        [=](uint64_t bin) { counts[bin] += std::exchange(table[bin], 0); });
}

void count(const Problem& problem, uint64_t* counts, int threads) {
  if (!problem.add) std::fill_n(counts, problem.rows * problem.bins(), 0);
  if (problem.length == 0 || problem.rows * problem.bins() == 0) return;
  const KeepSubnormals exact_halves(problem.rules());
  const Locator locator(problem);
  for_each_row(locator, threads, sizeof(uint32_t),
               [&](bool shares_rows) { return Counter(locator, counts, shares_rows); });
}

}  // namespace histofw::hist::cpu
