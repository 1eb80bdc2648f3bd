#include "support/notes.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <string>

namespace histofw {
namespace {

void write_to_stderr(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace

bool notes_go_to_terminal() {
  static const bool terminal = isatty(STDERR_FILENO) == 1;
  return terminal;
}

void print_note(std::string_view text) {
  std::fflush(stdout);
  show_status("");
  write_to_stderr(std::string(text) + '\n');
}

void show_status(std::string_view text) {
  static std::string shown;
  if (!notes_go_to_terminal() || text == shown) return;
  shown = text;
  winsize window{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  // A line that wraps could not be erased.
  const std::size_t width = window.ws_col > 1 ? window.ws_col - 1 : 79;
  write_to_stderr("\r\033[K" + std::string(text.substr(0, width)));
}

}  // namespace histofw
