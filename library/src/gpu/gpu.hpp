// The GPU side, as the public functions, the Python package and the plugins call it.
#pragma once

#include "../problem.hpp"

namespace histofw::hist::gpu {

// Room for the bins + 1 edges of a rule.
struct Edges {
  void* data = nullptr;
  Type type = Type::f64;  // or f32 or f16
};

struct Options {
  CUstream_st* stream = nullptr;
  Scratch scratch{};
  uint32_t most_shared_bytes = ~0U;  // at least 64; plans as for a smaller card
  bool reads_once = false;           // for samples that come over PCIe
  bool is_narrow = false;            // counts have 32 bits
  uint64_t* largest = nullptr;       // for 64-bit values: is set to the greatest, as unsigned
  Edges edges{};                     // if set, gets the first axis's edges
  bool saves_host_time = false;      // a short input gets one block, which is quicker to launch
};

size_t scratch_bytes(const Problem& problem, const Options& options = {});
void run(const Problem& problem, void* result, const Options& options);

// Of every `stride`-th sample. It needs 16 bytes of scratch, and waits for the stream.
Extremes find_extremes(Pointer samples, uint64_t length, uint64_t stride, const Options& options);

void write_edges(const Rule& rule, Edges edges, CUstream_st* stream);

// Waits for the stream, and reads a word of device memory if it is given one.
uint64_t wait(CUstream_st* stream, const uint64_t* word = nullptr);

// Makes a device current, and gives the one that was.
int switch_device(int device);

}  // namespace histofw::hist::gpu
