// A thread shifts four bytes, as one 32-bit word.
//
// A warp now asks for a whole 128-byte cache line. The bytes on their way still bound the speed.
#include "common/device_shift.cuh"

HISTOFW_PLUGIN(histofw::DeviceShift<std::uint32_t>, {.name = "shift4",
                                                     .summary = "Four bytes a thread",
                                                     .parameters = histofw::shift_parameters()})
