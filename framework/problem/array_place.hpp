// The check's loops over whole arrays. They run where the arrays lie: on the host, or on a GPU.
#pragma once

#include <histofw/detail/problem_host.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "problem/block_math.hpp"

namespace histofw {

// One field of every element of an array, cut into blocks.
struct Column {
  Column(const detail::ArrayDeclaration& array, std::size_t field_index,
         std::span<const std::uint8_t> bytes, std::uint64_t length_of_block)
      : field(array.fields[field_index]),
        first(bytes.data() + field.offset),
        stride(array.element_size),
        count(bytes.size() / stride),
        block_length(length_of_block) {}

  std::size_t blocks() const { return (count + block_length - 1) / block_length; }

  detail::Field field;
  const std::uint8_t* first;
  std::size_t stride;
  std::uint64_t count;
  std::uint64_t block_length;
};

class ArrayPlace {
 public:
  virtual ~ArrayPlace() = default;

  // The source lies here. The target may also lie on the host.
  virtual void copy(void* target, const void* source, std::size_t bytes) const = 0;
  virtual std::uint64_t checksum(std::span<const std::uint8_t> bytes) const = 0;
  virtual std::vector<double> pick(const Column& values,
                                   const std::vector<std::uint64_t>& positions) const = 0;

  // These do what block_math.hpp says for each block.
  virtual std::vector<BlockSums> sums(const Column& values, double none) const = 0;
  virtual void shifts(const Column& right, const Column& first, const Column& second, double share,
                      std::span<BlockShift> found) const = 0;
  virtual Differences differences(
      const Column& actual, const Column& expected, const Reading& reading,
      const std::function<Allowed(std::size_t block)>& allowed) const = 0;
};

const ArrayPlace& host_arrays();

}  // namespace histofw
