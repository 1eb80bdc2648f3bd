#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>

namespace histofw {

// Hands out a buffer from its start to whichever thread asks next, so that faster ones get more.
class PieceQueue {
 public:
  explicit PieceQueue(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

  // Shorter at the buffer's end, and then empty.
  std::span<const std::uint8_t> claim(std::size_t wanted) {
    const std::size_t first = std::min(claimed_.fetch_add(wanted), bytes_.size());
    return bytes_.subspan(first, std::min(wanted, bytes_.size() - first));
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::atomic<std::size_t> claimed_ = 0;
};

}  // namespace histofw
