#include "worker/protocol.hpp"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "support/errors.hpp"
#include "support/phase_page.hpp"
#include "support/system.hpp"
#include "worker/wire.hpp"

namespace histofw {
namespace {

constexpr std::size_t most_descriptors = 32;
constexpr std::uint64_t longest_message = 1 << 28;

struct Header {
  std::uint64_t serial;
  std::uint64_t length;
};

// One piece of a stream, with room for descriptors.
struct Parcel {
  Parcel(char* bytes, std::size_t count) : piece{bytes, count} {
    header.msg_iov = &piece;
    header.msg_iovlen = 1;
    header.msg_control = control.data();
    header.msg_controllen = control.size();
  }

  alignas(cmsghdr) std::array<char, CMSG_SPACE(most_descriptors * sizeof(int))> control{};
  iovec piece;
  msghdr header{};
};

void send_message(int socket, std::uint64_t serial, const std::string& bytes,
                  std::span<const int> descriptors) {
  std::string frame = Wire::pack(Header{serial, bytes.size()}) + bytes;
  for (std::size_t done = 0; done < frame.size(); descriptors = {}) {
    Parcel parcel(&frame[done], frame.size() - done);
    if (!descriptors.empty()) {
      cmsghdr* rights = CMSG_FIRSTHDR(&parcel.header);
      *rights = {CMSG_LEN(descriptors.size_bytes()), SOL_SOCKET, SCM_RIGHTS};
      std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
    }
    parcel.header.msg_controllen = descriptors.empty() ? 0 : CMSG_SPACE(descriptors.size_bytes());
    const ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket, &parcel.header, MSG_NOSIGNAL));
    if (sent < 0) return;
    done += sent;
  }
}

// False at the end of the stream.
bool receive_piece(int socket, std::string& received, std::vector<File>& descriptors) {
  std::array<char, 65536> block;
  Parcel parcel(block.data(), block.size());
  const ssize_t count = TEMP_FAILURE_RETRY(recvmsg(socket, &parcel.header, MSG_CMSG_CLOEXEC));
  if (count <= 0) return false;
  received.append(block.data(), static_cast<std::size_t>(count));
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&parcel.header)) {
    std::vector<int> numbers((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
    std::memcpy(numbers.data(), CMSG_DATA(rights), numbers.size() * sizeof(int));
    for (const int number : numbers) descriptors.emplace_back(number, "a passed descriptor");
  }
  return true;
}

std::optional<Header> header_in(const std::string& received) {
  if (received.size() < sizeof(Header)) return std::nullopt;
  return Wire::unpack<Header>(received.substr(0, sizeof(Header)));
}

std::optional<std::string> take_message(std::string& received) {
  const std::optional<Header> header = header_in(received);
  if (!header || received.size() - sizeof(Header) < header->length) return std::nullopt;
  std::string message = received.substr(sizeof(Header), header->length);
  received.erase(0, sizeof(Header) + header->length);
  return message;
}

Response response_of(const std::function<std::string()>& reply) {
  using Kind = Response::Kind;
  try {
    return {Kind::reply, reply()};
  } catch (const NotEnoughMemory& error) {
    return {Kind::no_memory, error.what()};
  } catch (const UsageError& error) {
    return {Kind::bad_usage, error.what()};
  } catch (const GpuUnavailable& reason) {
    return {Kind::no_gpu, reason.what()};
  } catch (const std::bad_alloc&) {
    return {Kind::error, "out of host memory"};
  } catch (const std::exception& error) {
    return {Kind::error, message_of(error)};
  }
}

}  // namespace

void Channel::send(const std::string& request, const std::vector<int>& descriptors) {
  if (descriptors.size() > most_descriptors) throw std::logic_error("too many descriptors");
  send_message(socket_.descriptor(), ++serial_, request, descriptors);
}

bool Channel::receive() {
  if (descriptors_.size() > most_descriptors) descriptors_.clear();
  return receive_piece(socket_.descriptor(), received_, descriptors_);
}

std::optional<Response> Channel::take_response() {
  const std::optional<Header> header = header_in(received_);
  if (header && (header->serial != serial_ || header->length > longest_message)) throw Garbled();
  std::optional<std::string> message = take_message(received_);
  try {
    return message ? std::optional(Wire::unpack<Response>(std::move(*message))) : std::nullopt;
  } catch (const std::out_of_range&) {
    throw Garbled();
  }
}

void settle_in_subprocess() {
  // Slurm ends a job by sending this to all its processes. Dying first would look like a crash.
  std::signal(SIGTERM, SIG_IGN);
  // A dump would be as large as the input; --profile is there for a debugger.
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  for (const int descriptor : {inherited_socket, inherited_phase_page})
    fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  attach_phase_page(inherited_phase_page);
}

void answer_requests(int socket, const Answerer& answer) {
  std::string received;
  std::vector<File> descriptors;
  while (receive_piece(socket, received, descriptors)) {
    const std::optional<Header> header = header_in(received);
    std::optional<std::string> request = take_message(received);
    if (!request) continue;
    const Response response = response_of([&] { return answer(std::move(*request), descriptors); });
    std::vector<int> numbers;
    numbers.reserve(descriptors.size());
    for (const File& file : descriptors) numbers.push_back(file.descriptor());
    send_message(socket, header->serial, Wire::pack(response), numbers);
    descriptors.clear();
  }
}

}  // namespace histofw
