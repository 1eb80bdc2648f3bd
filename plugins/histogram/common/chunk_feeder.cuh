#pragma once

#include <cstring>
#include <memory>
#include <vector>

#include "launch.cuh"

namespace histofw {

// Sends chunks of host memory to the current device, for one host thread. It has two slots, each
// with its buffers and stream, so that one chunk is staged while the other travels and is counted.
class ChunkFeeder {
 public:
  ChunkFeeder(std::size_t chunk_bytes, std::uint64_t chunks, bool pin_buffers)
      : slots_(chunks > 1 ? 2 : 1) {
    for (Slot& slot : slots_) {
      cudaStream_t stream = nullptr;
      check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
      slot.stream.reset(stream);
      slot.on_device = DeviceBuffer<std::uint8_t>(chunk_bytes);
      slot.pinned = PinnedBuffer<std::uint8_t>(pin_buffers ? chunk_bytes : 0);
      slot.pageable.resize(pin_buffers ? 0 : chunk_bytes);
    }
  }

  // Sends next_chunk() until that is empty, and has count(chunk on the device, stream) queue the
  // work on each. Returns when all is counted. A pinned input needs no staging.
  template <class NextChunk, class CountChunk>
  void feed(bool input_is_pinned, const NextChunk& next_chunk, const CountChunk& count) {
    for (std::size_t turn = 0;; ++turn) {
      Slot& slot = slots_[turn % slots_.size()];
      check_cuda(cudaStreamSynchronize(slot.stream.get()));
      std::span<const std::uint8_t> chunk = next_chunk();
      if (chunk.empty()) break;
      if (!input_is_pinned) {
        std::uint8_t* staged = slot.pageable.empty() ? slot.pinned.data() : slot.pageable.data();
        std::memcpy(staged, chunk.data(), chunk.size());
        chunk = {staged, chunk.size()};
      }
      slot.on_device.upload(chunk, slot.stream.get());
      count(std::span<const std::uint8_t>(slot.on_device.data(), chunk.size()), slot.stream.get());
    }
    for (const Slot& slot : slots_) check_cuda(cudaStreamSynchronize(slot.stream.get()));
  }

 private:
  struct DestroyStream {
    void operator()(cudaStream_t stream) const { cudaStreamDestroy(stream); }
  };
  struct Slot {
    std::unique_ptr<CUstream_st, DestroyStream> stream;
    DeviceBuffer<std::uint8_t> on_device;
    PinnedBuffer<std::uint8_t> pinned;
    std::vector<std::uint8_t> pageable;
  };

  std::vector<Slot> slots_;
};

}  // namespace histofw
