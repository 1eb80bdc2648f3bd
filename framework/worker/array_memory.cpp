#include "worker/array_memory.hpp"

#include <cstring>
#include <new>
#include <string>

#include "problem/array_place.hpp"
#include "support/parallel.hpp"

namespace histofw {
namespace {

constexpr std::size_t filled_at_once = 4 << 20;

class HostMemory : public ArrayMemory {
 public:
  void write(std::size_t start, std::span<const std::uint8_t> bytes) override {
    host_arrays().copy(address() + start, bytes.data(), bytes.size());
  }
  void read(std::size_t start, std::span<std::uint8_t> bytes) const override {
    host_arrays().copy(bytes.data(), address() + start, bytes.size());
  }
  void fill(std::size_t start, std::size_t count, std::uint8_t pattern) override {
    for_each_piece(count, filled_at_once, [&](std::uint64_t begin, std::uint64_t end) {
      std::memset(address() + start + begin, pattern, end - begin);
    });
  }
  std::uint64_t checksum(std::size_t start, std::size_t count) const override {
    return host_arrays().checksum({address() + start, count});
  }
};

class BufferMemory final : public HostMemory {
 public:
  explicit BufferMemory(HostBuffer buffer) : buffer_(std::move(buffer)) {}
  std::uint8_t* address() const override { return buffer_.bytes().data(); }
  MemoryHandle handle() const override { return buffer_.handle(); }

 private:
  HostBuffer buffer_;
};

class HeapMemory final : public HostMemory {
 public:
  explicit HeapMemory(std::size_t bytes)
      : address_(static_cast<std::uint8_t*>(operator new(bytes, page))) {}
  HeapMemory(const HeapMemory&) = delete;
  HeapMemory& operator=(const HeapMemory&) = delete;
  ~HeapMemory() override { operator delete(address_, page); }
  std::uint8_t* address() const override { return address_; }

 private:
  static constexpr std::align_val_t page{4096};
  std::uint8_t* address_;
};

}  // namespace

std::unique_ptr<ArrayMemory> host_memory(HostBuffer buffer) {
  return std::make_unique<BufferMemory>(std::move(buffer));
}

std::unique_ptr<ArrayMemory> heap_memory(std::size_t bytes) {
  return std::make_unique<HeapMemory>(bytes);
}

}  // namespace histofw
