#include "worker/array_driver.hpp"

#include <cstdlib>

#include "worker/gpu/gpu.hpp"

namespace histofw {

using detail::Outcome;
using detail::Role;

ArrayDriver::ArrayDriver(const MappedInput& its_input, bool is_on_gpu)
    : input(its_input),
      layout(std::get<ArrayLayout>(input.handout().layout)),
      on_gpu(is_on_gpu),
      is_bare_(std::getenv("HISTOFW_BARE_MEMORY") != nullptr),
      guard_bytes_(is_bare_ ? 0 : ArrayLayout::guard_bytes) {}

std::unique_ptr<ArrayMemory> ArrayDriver::allocate(std::size_t bytes) const {
  return on_gpu ? gpu_runtime().allocate(bytes) : heap_memory(bytes);
}

std::span<std::uint8_t> ArrayDriver::shared_bytes(std::size_t slot, std::size_t margin) const {
  const ArrayLayout::Slot& place = layout.slots[slot];
  return {input.address(0, place.offset - margin), place.bytes + 2 * margin};
}

void ArrayDriver::place_arrays(Context& context) {
  const bool needs_copies = is_bare_ || on_gpu != layout.is_on_device;
  for (std::size_t slot = 0; slot < layout.slots.size(); ++slot) {
    if (needs_copies) copies_.push_back(allocate(shared_bytes(slot, guard_bytes_).size()));
    if (needs_copies && layout.is_constant(slot))
      copies_.back()->write(guard_bytes_, shared_bytes(slot));
    pointers.push_back(needs_copies ? copies_.back()->address() + guard_bytes_
                                    : shared_bytes(slot).data());
  }
  stream = context.stream();
}

// The judge has put poison and guards into the shared arrays, and looks at them there.
void ArrayDriver::before_prepare() {
  for (std::size_t slot = 0; slot < copies_.size() && !is_bare_; ++slot)
    copies_[slot]->write(0, shared_bytes(slot, guard_bytes_));
}

Outcome ArrayDriver::prepare(Context&) {
  for (std::size_t slot = 0; slot < copies_.size(); ++slot) {
    if (layout.slots[slot].role != Role::output && !layout.is_constant(slot))
      copies_[slot]->write(guard_bytes_, shared_bytes(slot));
  }
  return {};
}

Outcome ArrayDriver::finalize(Context&) {
  for (std::size_t slot = 0; slot < copies_.size(); ++slot) {
    if (layout.slots[slot].role != Role::input)
      copies_[slot]->read(guard_bytes_, shared_bytes(slot));
  }
  return {};
}

void ArrayDriver::after_finalize() {
  for (std::size_t slot = 0; slot < copies_.size() && !is_bare_; ++slot)
    copies_[slot]->read(0, shared_bytes(slot, guard_bytes_));
}

std::function<void()> ArrayDriver::keep_inputs() {
  std::vector<std::pair<std::shared_ptr<ArrayMemory>, std::span<std::uint8_t>>> kept;
  for (std::size_t slot = 0; slot < pointers.size(); ++slot) {
    if (layout.slots[slot].role != Role::inout) continue;
    const std::span array(static_cast<std::uint8_t*>(pointers[slot]), layout.slots[slot].bytes);
    kept.emplace_back(allocate(array.size()), array).first->write(0, array);
  }
  return [kept] {
    for (const auto& [copy, array] : kept) copy->read(0, array);
  };
}

}  // namespace histofw
