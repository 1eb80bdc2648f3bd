#include "problem/array_place.hpp"

#include <algorithm>
#include <cstring>

#include "problem/number_types.hpp"
#include "support/checksum.hpp"
#include "support/parallel.hpp"

namespace histofw {
namespace {

template <class T>
struct HostColumn {
  explicit HostColumn(const Column& column) : first(column.first), stride(column.stride) {}

  double operator[](std::uint64_t at) const {
    T value;
    std::memcpy(static_cast<void*>(&value), first + at * stride, sizeof value);
    return static_cast<double>(value);
  }
  std::uint64_t bits(std::uint64_t at) const {
    std::uint64_t value = 0;
    std::memcpy(&value, first + at * stride, sizeof(T));
    return value;
  }

  const std::uint8_t* first;
  std::size_t stride;
};

// A piece is the whole blocks that one core takes at a time.
std::uint64_t piece_of(const Column& column) {
  return std::max<std::uint64_t>(1 << 16, column.block_length);
}

void for_each_block(const Column& column, std::uint64_t begin, std::uint64_t end,
                    const auto& task) {
  for (; begin < end; begin += column.block_length)
    task(begin / column.block_length, begin, std::min(begin + column.block_length, end));
}

void for_each_block(const Column& column, const auto& task) {
  for_each_piece(column.count, piece_of(column), [&](std::uint64_t begin, std::uint64_t end) {
    for_each_block(column, begin, end, task);
  });
}

class HostArrays final : public ArrayPlace {
  void copy(void* target, const void* source, std::size_t bytes) const override {
    for_each_piece(bytes, 4 << 20, [&](std::uint64_t begin, std::uint64_t end) {
      std::memcpy(static_cast<char*>(target) + begin, static_cast<const char*>(source) + begin,
                  end - begin);
    });
  }

  std::uint64_t checksum(std::span<const std::uint8_t> bytes) const override {
    return std::stoull(checksum_of_memory({bytes}), nullptr, 16);
  }

  std::vector<double> pick(const Column& values,
                           const std::vector<std::uint64_t>& positions) const override {
    std::vector<double> picked;
    with_float_type(values.field, [&]<class T>(T) {
      for (const std::uint64_t at : positions) picked.push_back(HostColumn<T>(values)[at]);
    });
    return picked;
  }

  std::vector<BlockSums> sums(const Column& values, double none) const override {
    std::vector<BlockSums> found(values.blocks());
    with_float_type(values.field, [&]<class T>(T) {
      for_each_block(values, [&](std::size_t block, std::uint64_t begin, std::uint64_t end) {
        found[block] = sums_in(HostColumn<T>(values), begin, end, none);
      });
    });
    return found;
  }

  void shifts(const Column& right, const Column& first, const Column& second, double share,
              std::span<BlockShift> found) const override {
    with_float_type(right.field, [&]<class T>(T) {
      using Values = HostColumn<T>;
      for_each_block(right, [&](std::size_t block, std::uint64_t begin, std::uint64_t end) {
        found[block] = shift_in(Values(right), Values(first), Values(second), begin, end, share);
      });
    });
  }

  Differences differences(const Column& actual, const Column& expected, const Reading& reading,
                          const std::function<Allowed(std::size_t)>& allowed) const override {
    // By piece, so that the result does not depend on which thread comes first.
    const std::uint64_t piece = piece_of(actual);
    std::vector<Differences> pieces(actual.count / piece + 1);
    for_each_piece(actual.count, piece, [&](std::uint64_t start, std::uint64_t stop) {
      const std::size_t skipped = start * actual.stride;
      const std::size_t bytes = (stop - start - 1) * actual.stride + actual.field.size;
      if (reading.may_skip_equals &&
          std::memcmp(actual.first + skipped, expected.first + skipped, bytes) == 0)
        return;
      Differences found;
      with_type(actual.field, [&]<class T>(T) {
        for_each_block(actual, start, stop,
                       [&](std::size_t block, std::uint64_t begin, std::uint64_t end) {
                         found.append(differences_in(HostColumn<T>(actual), HostColumn<T>(expected),
                                                     begin, end, reading, allowed(block)));
                       });
      });
      pieces[start / piece] = found;
    });
    Differences all;
    for (const Differences& one : pieces) all.append(one);
    return all;
  }
};

}  // namespace

const ArrayPlace& host_arrays() {
  static const HostArrays place;
  return place;
}

}  // namespace histofw
