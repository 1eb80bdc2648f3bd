#include "runner/input_files.hpp"

#include "support/errors.hpp"
#include "support/system.hpp"

namespace histofw {

bool is_stream(const std::filesystem::path& path) {
  // A worker has other descriptors, so /dev/stdin and /dev/fd/N would name other files there.
  const bool is_descriptor = path == "-" || path.string().starts_with("/dev/fd/") ||
                             path == "/dev/stdin" || path.string().starts_with("/proc/");
  std::error_code unreadable;
  return is_descriptor || std::filesystem::is_other(std::filesystem::status(path, unreadable));
}

InputFiles::InputFiles(std::span<Case> cases, bool read_streams) {
  InputSpec previous;
  std::filesystem::path previous_staged;
  for (Case& one : cases) {
    if (one.input.values == previous.values && one.input.path == previous.path) {
      one.input.path = previous_staged;
      continue;
    }
    previous = one.input;
    const Node* blamed = one.input_origin.get();
    try {
      const bool is_readable = stage(one, read_streams);
      if (blamed->line != 0) blamed = one.origin.get();
      if (is_readable) one.workload->check_input(one.input);
    } catch (const UsageError& error) {
      blamed->fail(error.what());
    }
    previous_staged = one.input.path;
  }
}

// False if the input is a stream that stays unread.
bool InputFiles::stage(Case& one, bool read_streams) {
  std::filesystem::path& path = one.input.path;
  if (one.input.is_generated()) return true;
  if (!is_stream(path)) {
    File::open_to_read(path);
    return true;
  }
  if (!read_streams) return false;
  auto copy = copies_.find(path);
  if (copy == copies_.end()) {
    copy = copies_.emplace(path, File::scratch()).first;
    copy->second.copy_from(File::open_to_read(path), available_memory());
  }
  path = copy->second.shared_path();
  return true;
}

}  // namespace histofw
