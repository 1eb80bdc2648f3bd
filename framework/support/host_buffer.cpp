#include "support/host_buffer.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace histofw {

HostBuffer::HostBuffer(std::size_t bytes) : mapping_(nullptr, Unmap{0}) {
  constexpr std::size_t huge_page = 2 << 20;
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t alignment = bytes >= huge_page ? huge_page : page;
  const std::size_t usable = (bytes + page - 1) / page * page;
  std::size_t length = usable + alignment;
  const auto refuse = [&] {
    throw UsageError(fmt::format("cannot allocate {} of host memory", format_bytes(bytes)));
  };

  void* start = mmap(nullptr, length, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) refuse();
  mapping_ = {start, Unmap{length}};
  std::align(alignment, usable, start, length);
  if (mprotect(start, usable, PROT_READ | PROT_WRITE) != 0) refuse();
  if (alignment == huge_page) madvise(start, usable, MADV_HUGEPAGE);
  bytes_ = {static_cast<std::uint8_t*>(start), bytes};
}

void HostBuffer::Unmap::operator()(void* address) const { munmap(address, length); }

}  // namespace histofw
