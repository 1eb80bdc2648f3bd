// The one region that holds all the arrays of a `solve`, with a guard before and after each.
#pragma once

#include <array>
#include <memory>

#include "problem/array_plan.hpp"
#include "worker/messages.hpp"

namespace histofw {

class SharedArrays {
 public:
  // `plan` must outlive this.
  explicit SharedArrays(const ArrayPlan& plan);

  // On `device`, or else on the host. False if the memory was there already.
  bool place_on(std::optional<int> device);
  bool is_on_device() const { return device_.has_value(); }
  Handout handout() const;

  ArrayMemory& memory() const { return *memory_; }
  std::size_t bytes() const { return bytes_; }
  std::size_t offset_of(std::size_t slot) const { return slots_[slot].offset; }
  std::uint8_t* address_of(std::size_t slot) const { return memory_->address() + offset_of(slot); }

  void wipe();
  void restart_poisons() { poisonings_ = 0; }
  // Fills the outputs and the guards, with another byte than the last time. Gives that byte.
  std::uint8_t poison();
  // Call this when an input has been written.
  void remember(std::size_t slot) { input_checksums_[slot] = checksum_of_input(slot); }
  // What the solution has done outside its outputs.
  std::optional<std::string> find_damage() const;

 private:
  // The first is NaN in every kind of float. Of the others, as a float or an integer, one is far
  // below any answer and one far above.
  static constexpr std::array<std::uint8_t, 3> poisons{0xFF, 0xCD, 0x7F};

  std::uint8_t guard_pattern(std::size_t slot) const;
  std::optional<std::size_t> first_change_in_guard(std::size_t slot, std::size_t start) const;
  std::uint64_t checksum_of_input(std::size_t slot) const;

  const ArrayPlan& plan_;
  std::vector<ArrayLayout::Slot> slots_;
  std::size_t bytes_ = 0;
  std::optional<int> device_;
  std::unique_ptr<ArrayMemory> memory_;
  std::size_t poisonings_ = 0;
  std::uint8_t poison_ = poisons.back();
  std::vector<std::uint64_t> input_checksums_;
};

}  // namespace histofw
