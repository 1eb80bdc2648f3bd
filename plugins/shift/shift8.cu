// A thread shifts eight bytes, as one 64-bit word.
//
// That puts nearly enough bytes on their way to hide the latency of memory.
#include "common/device_shift.cuh"

HISTOFW_PLUGIN(histofw::DeviceShift<std::uint64_t>, {.name = "shift8",
                                                     .summary = "Eight bytes a thread",
                                                     .parameters = histofw::shift_parameters()})
