// How `adaptive` picks its method. It looks at sizes and the device, never at the data.
#pragma once

#include <histofw/histogram.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace histofw::adaptive {

enum class Method {
  lane_copies,  // 256 rows of 32 counters, one for each lane of a warp
  tables,       // one table a block, for all the bins or for one window of them
  hot_cache,    // global atomics, behind a cache of frequent bins in each block
};

struct Hardware {
  std::uint32_t multiprocessors;
  std::uint32_t threads_per_multiprocessor;
  std::uint32_t shared_bytes;  // that one block may have
};

struct Plan {
  Method method;
  std::uint32_t blocks;  // all resident at once
  std::uint32_t shared_bytes;
  std::uint32_t windows = 1;
  std::uint32_t slots = 0;  // bins in a window, or entries in the cache
  bool is_alone = false;    // the block has its multiprocessor, and all its registers, to itself
};

inline constexpr std::uint32_t block_size = 1024;
inline constexpr std::uint32_t lane_copy_rows = 256;

// Where a table keeps a bin. The gaps spread values that end in zero bits, which skewed data is
// full of, over all the banks.
constexpr std::uint32_t table_index(std::uint32_t bin) { return bin + (bin >> 5) + (bin >> 10); }

inline Plan make_plan(const Histogram::Shape& shape, const Hardware& hardware) {
  // Each window reads the whole input. Past this many, global atomics are faster.
  constexpr std::uint32_t most_windows = 8;
  constexpr std::uint32_t counter = sizeof(std::uint32_t);
  const std::uint32_t bins = shape.bins();
  const auto divide_up = [](std::uint64_t count, std::uint64_t by) {
    return (count + by - 1) / by;
  };
  const auto blocks_for = [&](std::uint32_t most) {
    const std::uint64_t with_one_load_each = divide_up(shape.bytes(), 16 * block_size);
    return static_cast<std::uint32_t>(std::clamp<std::uint64_t>(with_one_load_each, 1, most));
  };
  // A second block on each multiprocessor hides more latency, but doubles the final additions.
  const bool is_long = shape.bytes() >= (32 << 20);
  const auto has_room_for_two = [&](std::uint32_t shared_bytes) {
    return is_long && hardware.threads_per_multiprocessor >= 2 * block_size &&
           shared_bytes <= hardware.shared_bytes * 2 / 5;
  };

  // Only bytes arrive faster than one table with its bank conflicts can count them.
  const std::uint32_t copies_bytes = lane_copy_rows * 32 * counter;
  if (shape.sample_type == SampleType::u8 && is_long && copies_bytes <= hardware.shared_bytes) {
    const std::uint32_t each = has_room_for_two(copies_bytes) ? 2 : 1;
    return {Method::lane_copies, each * hardware.multiprocessors, copies_bytes};
  }

  for (std::uint32_t windows = 1; windows <= std::min(most_windows, hardware.multiprocessors);
       ++windows) {
    const auto slots = static_cast<std::uint32_t>(divide_up(bins, windows));
    const auto bytes = static_cast<std::uint32_t>(divide_up(table_index(slots), 4) * 4 * counter);
    if (bytes > hardware.shared_bytes) continue;
    const std::uint32_t each = has_room_for_two(bytes) ? 2 : 1;
    const std::uint32_t blocks = blocks_for(each * hardware.multiprocessors / windows) * windows;
    return {Method::tables, blocks, bytes, windows, slots, each == 1};
  }

  const std::uint32_t entries =
      std::bit_floor(std::min(hardware.shared_bytes / (2 * counter), 16384U));
  return {Method::hot_cache, hardware.multiprocessors, entries * 2 * counter, 1, entries, true};
}

}  // namespace histofw::adaptive
