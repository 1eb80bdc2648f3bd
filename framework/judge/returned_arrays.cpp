#include "judge/returned_arrays.hpp"

#include <unistd.h>

#include <atomic>

#include "support/parallel.hpp"

namespace histofw {

void refuse_false_place() {
  throw CaseEnded{Status::wrong, "the memory of the returned array is gone, or is not its own",
                  true};
}

bool ReturnedArrays::take(std::vector<ReturnedArray> claimed, bool may_map) {
  arrays_ = std::move(claimed);
  return std::ranges::all_of(arrays_, [&](const ReturnedArray& array) {
    char byte = 0;
    if (array.place == ReturnedArray::Place::host)
      return host_memory_ && pread(host_memory_->descriptor(), &byte, 1, array.offset) == 1;
    if (array.place != ReturnedArray::Place::device || borrowed_.contains(array.ticket))
      return true;
    const auto memory = may_map ? gpu_arrays().borrow(array.ticket) : std::nullopt;
    return memory && borrowed_.emplace(array.ticket, *memory).second;
  });
}

const ReturnedArray* ReturnedArrays::find(std::size_t slot) const {
  const auto found = std::ranges::find(arrays_, slot, &ReturnedArray::slot);
  return found == arrays_.end() ? nullptr : &*found;
}

bool ReturnedArrays::were_copied() const {
  return std::ranges::count(arrays_, ReturnedArray::Place::copied, &ReturnedArray::place) > 0;
}

const std::uint8_t* ReturnedArrays::on_device(const ReturnedArray& array, std::size_t bytes) const {
  const auto memory = borrowed_.find(array.ticket);
  // Past its end may lie the right answer.
  if (memory == borrowed_.end() || array.offset > memory->second.bytes ||
      bytes > memory->second.bytes - array.offset)
    refuse_false_place();
  return memory->second.start.get() + array.offset;
}

void ReturnedArrays::read_from_host(const ReturnedArray& array,
                                    std::span<std::uint8_t> target) const {
  std::atomic<bool> is_whole = host_memory_.has_value();
  for_each_piece(target.size(), 4 << 20, [&](std::uint64_t begin, std::uint64_t end) {
    if (is_whole && pread(host_memory_->descriptor(), &target[begin], end - begin,
                          array.offset + begin) != static_cast<ssize_t>(end - begin))
      is_whole = false;
  });
  if (!is_whole) refuse_false_place();
}

}  // namespace histofw
