// A thread shifts one byte.
//
// A warp asks for only 32 bytes at a time. Even with every thread of the chip waiting, too few
// bytes are on their way to keep the memory busy.
#include "common/device_shift.cuh"

HISTOFW_PLUGIN(histofw::DeviceShift<std::uint8_t>, {.name = "shift1",
                                                    .summary = "One byte a thread",
                                                    .parameters = histofw::shift_parameters()})
