#include "gather.hpp"

namespace histofw::hist::cpu {

const void* gather(const View& array, const void* start, size_t length, void* buffer) {
  if (array.steps.sample == 1) return start;
  with_bits(array.type, [&]<class Bits>(Bits) {
    const size_t step = array.steps.sample * sizeof(Bits);
#pragma GCC unroll 8
    for (size_t at = 0; at < length; ++at) {
      memcpy(static_cast<char*>(buffer) + at * sizeof(Bits),
             static_cast<const char*>(start) + at * step, sizeof(Bits));
    }
  });
  return buffer;
}

}  // namespace histofw::hist::cpu
