// How requests and their responses travel between the front process, a judge and a worker.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "support/file.hpp"
#include "support/keeper.hpp"

namespace histofw {

inline constexpr const char* worker_flag = "--worker";
inline constexpr const char* judge_flag = "--judge";
// Descriptors that both inherit: a socket, and a page that names the phase they are in.
inline constexpr int inherited_socket = inherited_lifeline + 1;
inline constexpr int inherited_phase_page = inherited_lifeline + 2;

struct Done {};

struct Response {
  enum class Kind { reply, bad_usage, no_memory, no_gpu, error };
  Kind kind = Kind::reply;
  std::string content;  // the packed Reply, or a message

  auto fields() { return std::tie(kind, content); }
};

// The other side has written something that is no response to the last request.
class Garbled : public std::runtime_error {
 public:
  Garbled() : std::runtime_error("the solution wrote to a file descriptor of the worker's") {}
};

// The asking end of a socket. It believes nothing of what comes back.
class Channel {
 public:
  explicit Channel(File socket) : socket_(std::move(socket)) {}

  const File& socket() const { return socket_; }
  // If the other side has gone, receive() says so.
  void send(const std::string& request, const std::vector<int>& descriptors = {});
  // Reads once, and waits for that. False at the end of the stream.
  bool receive();
  // Empty until all of it has arrived. Throws Garbled.
  std::optional<Response> take_response();

  // Those that came with the responses so far.
  std::vector<File> take_descriptors() { return std::exchange(descriptors_, {}); }

 private:
  File socket_;
  std::uint64_t serial_ = 0;  // a response repeats its request's
  std::string received_;
  std::vector<File> descriptors_;
};

// Readies a judge or a worker, once it runs below its keeper.
void settle_in_subprocess();

// Gets a packed request and the descriptors that came with it, and gives the packed reply. The
// descriptors that it leaves there go back with that.
using Answerer = std::function<std::string(std::string request, std::vector<File>& descriptors)>;

// Returns when the other side closes the socket. An exception becomes a response.
void answer_requests(int socket, const Answerer& answer);

}  // namespace histofw
