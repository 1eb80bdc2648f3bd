#pragma once

#include <vector>

#include "count_bytes.hpp"
#include "locator.hpp"
#include "threads.hpp"

namespace histofw::hist::cpu {

// One thread's counts, on their way to a result that it may share with others.
class Counter {
 public:
  Counter(const Locator& locator, uint64_t* result, bool shares_rows,
          CountBytes count_bytes = choose_count_bytes("auto"));

  // Counts samples of one row. It may already add some to the result.
  void add(uint64_t first, uint64_t length, uint64_t row, Stripes* stripes);

  // Adds the rest, and is then ready for another row.
  void finish(uint64_t row, Stripes* stripes);

 private:
  // Narrow samples are counted by their bits, and only each distinct value is located.
  enum class Method { bytes, byte_columns, words, table, direct };

  void add_located(uint64_t row, uint64_t first, uint64_t length, uint64_t* direct);
  void add_byte_columns(uint64_t row, uint64_t first, uint64_t length);
  template <class Bits, class Count>
  void fold(Count* counts, size_t values, uint32_t column = 0);

  const Locator& locator_;
  const Problem& problem_;
  uint64_t* result_;
  CountBytes count_bytes_;
  uint32_t bins_;
  Method method_;
  uint32_t copy_stride_ = 0;     // between the table's four copies; 0 if it has one
  std::vector<uint32_t> table_;  // a copy ends with a cell for the samples that have no bin
  ByteCounts bytes_{};
  std::vector<uint32_t> words_;  // or the tables of interleaved bytes
  // Where a table outgrows the first cache, only its counts' lowest bytes are busy, and lie here.
  std::vector<uint8_t> low_bytes_;
  uint64_t pending_ = 0;
};

}  // namespace histofw::hist::cpu
