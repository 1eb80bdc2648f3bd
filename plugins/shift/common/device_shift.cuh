// The shift kernel for any width of word, and the phases around it.
#pragma once

#include <histofw/cuda.cuh>
#include <histofw/shift.hpp>

#include <cstdint>
#include <vector>

namespace histofw {

__device__ inline std::uint8_t shifted(std::uint8_t byte, std::uint8_t shift_by) {
  return byte + shift_by;
}

// A plain add would carry from each byte into the next. The low seven bits of two bytes cannot
// overflow one, so those are added, and the top bits are put back with a carry-less XOR.
template <class Word>
__device__ Word shifted(Word word, std::uint8_t shift_by) {
  constexpr Word ones = ~Word{0} / 0xFF;  // 0x0101...
  constexpr Word tops = 0x80 * ones;
  const Word addend = shift_by * ones;
  return ((word & ~tops) + (addend & ~tops)) ^ ((word ^ addend) & tops);
}

__device__ inline uint4 shifted(uint4 words, std::uint8_t shift_by) {
  return {shifted(words.x, shift_by), shifted(words.y, shift_by), shifted(words.z, shift_by),
          shifted(words.w, shift_by)};
}

// A thread a word. The thread after the last whole word takes the bytes that are left.
template <class Word>
__global__ void shift_words(const std::uint8_t* __restrict__ input,
                            std::uint8_t* __restrict__ output, std::uint64_t length,
                            std::uint8_t shift_by) {
  const std::uint64_t index = std::uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (index < length / sizeof(Word)) {
    const Word word = reinterpret_cast<const Word*>(input)[index];
    reinterpret_cast<Word*>(output)[index] = shifted(word, shift_by);
    return;
  }
  for (std::uint64_t at = index * sizeof(Word); at < length; ++at) {
    output[at] = shifted(input[at], shift_by);
  }
}

template <class Word>
class DeviceShift final : public IShiftAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context&) override {
    shape_ = shape;
    block_size_ = static_cast<unsigned>(parameters.integer("blockSize"));
    blocks_ = shape.length / sizeof(Word) / block_size_ + 1;
    if (blocks_ > INT32_MAX) throw Unsupported("the grid would be too large; raise --blockSize");
    input_ = DeviceBuffer<std::uint8_t>(shape.length);
    output_ = DeviceBuffer<std::uint8_t>(shape.length);
  }

  void prepare(const Input& input, Context& context) override {
    input_.upload(input.bytes, context.stream());
  }

  void run(Context& context) override {
    shift_words<Word><<<static_cast<unsigned>(blocks_), block_size_, 0, context.stream()>>>(
        input_.data(), output_.data(), shape_.length, shape_.shift_by);
  }

  void finalize(Output& output, Context& context) override {
    output_.download(output.bytes, context.stream());
  }

 private:
  Shape shape_{};
  unsigned block_size_ = 0;
  std::uint64_t blocks_ = 0;
  DeviceBuffer<std::uint8_t> input_;
  DeviceBuffer<std::uint8_t> output_;
};

inline std::vector<Parameter> shift_parameters() {
  return {Parameter::integer("blockSize", 256, 1, 1024, "Threads in a block")};
}

}  // namespace histofw
