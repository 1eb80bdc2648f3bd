// The judge reads the arrays that a Python solution has returned where they lie, in the worker's
// own memory. So no copy need be part of its time, and none can hide its work.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "worker/messages.hpp"

namespace histofw {

class ReturnedArrays {
 public:
  // The worker's /proc/self/mem.
  void read_host_through(File memory) { host_memory_ = std::move(memory); }

  // Takes a worker's word for where its last answer lies. False if that is out of reach.
  // `may_map` is false while the card is held.
  bool take(std::vector<ReturnedArray> claimed, bool may_map);

  // Null if the solution has written that output in place.
  const ReturnedArray* find(std::size_t slot) const;
  bool were_copied() const;

  // These throw CaseEnded if the worker's word was false.
  const std::uint8_t* on_device(const ReturnedArray& array, std::size_t bytes) const;
  void read_from_host(const ReturnedArray& array, std::span<std::uint8_t> target) const;

 private:
  std::vector<ReturnedArray> arrays_;
  std::optional<File> host_memory_;
  std::map<GpuTicket, BorrowedGpuMemory> borrowed_;
};

[[noreturn]] void refuse_false_place();

}  // namespace histofw
