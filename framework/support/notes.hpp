// Standard error: notes, and one status line that a terminal redraws.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace histofw {

// Call this first. A closed standard stream, or a reader that has gone as `head` does, then loses
// what is printed and nothing else.
void guard_standard_streams();

bool notes_go_to_terminal();
// The columns of standard output, if it is a terminal.
std::optional<std::size_t> output_width();
// Wrapped to those.
std::string fitted(const std::string& text, std::size_t indent);

// Prints `text` and a line end, in place of the status line.
void print_note(std::string_view text);

// The same, wrapped on a terminal. Not for a command, which a reader would copy.
void print_prose(std::string_view text);

// Does nothing in a log. Empty text removes the line.
void show_status(std::string_view text);

}  // namespace histofw
