#include "cpu.hpp"
#include "threads.hpp"
#include "vectorized.hpp"

namespace histofw::hist::cpu {
namespace {

template <class Bits>
void extend(Extremes& found, const Bits* samples, uint64_t length, Order<Bits> order) {
  vectorized([=, &found] {
    auto lowest = static_cast<Bits>(~Bits{0});
    Bits highest = 0;
    for (uint64_t at = 0; at < length; ++at) {
      const Bits rank = order.rank(samples[at]);
      lowest = lesser(lowest, rank);
      highest = greater(highest, rank);
    }
    found = {lesser<uint64_t>(found.lowest, lowest), greater<uint64_t>(found.highest, highest)};
  });
}

}  // namespace

Extremes find_extremes(const View& samples, uint64_t length, int threads) {
  Extremes all;
  std::mutex mutex;
  Pieces pieces(0, length, 1 << 18);
  in_parallel(worthwhile_threads(threads, length * size_of(samples.type) / 16), [&] {
    Extremes own;
    pieces.claim_all([&](uint64_t first, uint64_t count) {
      const uint64_t step = samples.steps.sample == 1 ? count : block_length;
      alignas(64) Gathered buffer;
      for (const uint64_t end = first + count; first < end; first += step) {
        const uint64_t size = std::min(step, end - first);
        const void* const some = gather(samples, samples.at(0, 1, first), size, buffer.data());
        with_bits(samples.type, [&]<class Bits>(Bits) {
          extend(own, static_cast<const Bits*>(some), size, Order<Bits>(samples.type));
        });
      }
    });
    const std::lock_guard lock(mutex);
    all = {std::min(all.lowest, own.lowest), std::max(all.highest, own.highest)};
  });
  return all;
}

}  // namespace histofw::hist::cpu
