// A thread shifts sixteen bytes, with one vector load and one vector store.
//
// The arithmetic hides behind the memory traffic, so it runs as fast as a copy.
#include "common/device_shift.cuh"

HISTOFW_PLUGIN(histofw::DeviceShift<uint4>, {.name = "shift16",
                                             .summary = "Sixteen bytes a thread",
                                             .parameters = histofw::shift_parameters()})
