#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>

namespace histofw {

// Hands out a buffer from its start to whichever thread asks next, so that faster ones get more.
class PieceQueue {
 public:
  // Pieces that are claimed in multiples of `alignment` meet at addresses that are too.
  explicit PieceQueue(std::span<const std::uint8_t> bytes, std::size_t alignment = 1)
      : bytes_(bytes), skew_(reinterpret_cast<std::uintptr_t>(bytes.data()) % alignment) {}

  // The first and the last piece may be shorter. After that they are empty.
  std::span<const std::uint8_t> claim(std::size_t wanted) {
    const std::size_t start = claimed_.fetch_add(wanted);
    return bytes_.first(position(start + wanted)).subspan(position(start));
  }

  std::size_t bytes_left() const { return bytes_.size() - position(claimed_); }

 private:
  std::size_t position(std::size_t claimed) const {
    return std::clamp(claimed, skew_, skew_ + bytes_.size()) - skew_;
  }

  std::span<const std::uint8_t> bytes_;
  std::size_t skew_;
  std::atomic<std::size_t> claimed_ = 0;
};

}  // namespace histofw
