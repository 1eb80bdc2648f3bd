// Gives a plain function arrays that the judge fills, so that it has no untimed phase to work in.
#pragma once

#include <memory>
#include <vector>

#include "worker/driver.hpp"

namespace histofw {

class ArrayDriver : public HostDriver {
 public:
  ArrayDriver(const MappedInput& its_input, bool is_on_gpu);

  detail::Outcome prepare(Context& context) override;
  detail::Outcome finalize(Context& context) override;

  void before_prepare() override;
  void after_finalize() override;
  std::function<void()> keep_inputs() override;

 protected:
  // Sets `pointers` and `stream`.
  void place_arrays(Context& context);
  bool has_copies() const { return !copies_.empty(); }

  const MappedInput& input;
  const ArrayLayout& layout;
  bool on_gpu;
  std::vector<void*> pointers;
  CUstream_st* stream = nullptr;

 private:
  std::unique_ptr<ArrayMemory> allocate(std::size_t bytes) const;
  std::span<std::uint8_t> shared_bytes(std::size_t slot, std::size_t margin = 0) const;

  bool is_bare_;  // for a sanitizer, which sees more where there are no guards and no poison
  std::size_t guard_bytes_;
  // The worker's own arrays, if the solution cannot work on the shared ones.
  std::vector<std::unique_ptr<ArrayMemory>> copies_;
};

}  // namespace histofw
