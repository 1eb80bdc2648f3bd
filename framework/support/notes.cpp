#include "support/notes.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <string>

#include "support/text.hpp"

namespace histofw {
namespace {

void write_to_stderr(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

ssize_t write_unless_unread(void* /*cookie*/, const char* bytes, std::size_t count) {
  for (std::size_t done = 0; done < count;) {
    const ssize_t more = TEMP_FAILURE_RETRY(write(STDOUT_FILENO, bytes + done, count - done));
    if (more < 0) return static_cast<ssize_t>(errno == EPIPE ? count : done);
    done += more;
  }
  return static_cast<ssize_t>(count);
}

std::optional<std::size_t> columns_of(int stream) {
  winsize window{};
  if (ioctl(stream, TIOCGWINSZ, &window) != 0) return std::nullopt;
  return window.ws_col > 1 ? window.ws_col : 80;
}

}  // namespace

std::optional<std::size_t> output_width() { return columns_of(STDOUT_FILENO); }

std::string fitted(const std::string& text, std::size_t indent) {
  return word_wrapped(text, output_width().value_or(SIZE_MAX), indent);
}

void guard_standard_streams() {
  // Otherwise the next file to be opened would take the stream's number, and get its text.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_WRONLY);
  }
  std::signal(SIGPIPE, [](int) {});  // unlike SIG_IGN, other programs do not inherit it
  stdout = fopencookie(nullptr, "w", {nullptr, write_unless_unread, nullptr, nullptr});
  if (isatty(STDOUT_FILENO) == 1) std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
}

bool notes_go_to_terminal() {
  static const bool terminal = isatty(STDERR_FILENO) == 1;
  return terminal;
}

void print_note(std::string_view text) {
  std::fflush(stdout);
  show_status("");
  write_to_stderr(std::string(text) + '\n');
}

void print_prose(std::string_view text) {
  print_note(word_wrapped(std::string(text), columns_of(STDERR_FILENO).value_or(SIZE_MAX), 2));
}

void show_status(std::string_view text) {
  static std::string shown;
  if (!notes_go_to_terminal() || text == shown) return;
  shown = text;
  // A line that wraps could not be erased.
  const std::size_t width = columns_of(STDERR_FILENO).value_or(80) - 1;
  write_to_stderr("\r\033[K" + std::string(text.substr(0, width)));
}

}  // namespace histofw
