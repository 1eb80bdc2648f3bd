#include "support/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <optional>
#include <utility>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// "-" stands for the standard stream `descriptor`.
std::optional<struct stat> status_at(const std::filesystem::path& path, int descriptor) {
  struct stat status {};
  const int result = path == "-" ? fstat(descriptor, &status) : stat(path.c_str(), &status);
  return result == 0 ? std::optional(status) : std::nullopt;
}

bool is_same_inode(const std::optional<struct stat>& left,
                   const std::optional<struct stat>& right) {
  return left && right && left->st_dev == right->st_dev && left->st_ino == right->st_ino;
}

// Also true for /dev/stdout, which must not be replaced when it is redirected to a file.
bool is_standard_output(const std::filesystem::path& path) {
  return path == "-" || is_same_inode(status_at(path, -1), status_at("-", STDOUT_FILENO));
}

[[noreturn]] void refuse_output(const std::filesystem::path& path, int error) {
  throw UsageError(
      fmt::format("cannot write {}: {}", in_quotes(path.string()), std::strerror(error)));
}

// A new file beside `target`, removed again unless it has been renamed.
class Draft {
 public:
  Draft(const std::filesystem::path& target, const std::filesystem::path& shown)
      : path_(target.parent_path() / fmt::format(".histofw-{}.part", getpid())),
        file_(create(path_, shown), shown) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() { unlink(path_.c_str()); }

  const File& file() const { return file_; }
  void rename_to(const std::filesystem::path& target) const {
    if (fsync(file_.descriptor()) != 0 || rename(path_.c_str(), target.c_str()) != 0) {
      file_.fail("write");
    }
  }

 private:
  static int create(const std::filesystem::path& path, const std::filesystem::path& shown) {
    unlink(path.c_str());
    const int descriptor = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) refuse_output(shown, errno);
    return descriptor;
  }

  std::filesystem::path path_;
  File file_;
};

}  // namespace

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  if (is_standard_output(path_)) return;
  if (path_.empty()) refuse_output(path_, ENOENT);
  const auto status = status_at(path_, -1);
  if (status && S_ISDIR(status->st_mode)) refuse_output(path_, EISDIR);
  if (status && access(path_.c_str(), W_OK) != 0) refuse_output(path_, errno);
  if (!status || S_ISREG(status->st_mode)) {
    const Draft trial(std::filesystem::weakly_canonical(path_), path_);
  }
}

void OutputFile::refuse_if_same_as(const std::filesystem::path& input) const {
  const auto status = status_at(path_, STDOUT_FILENO);
  if (status && S_ISREG(status->st_mode) && is_same_inode(status, status_at(input, STDIN_FILENO))) {
    throw UsageError(fmt::format("{} is both the input and the output; name another output file",
                                 in_quotes((path_ == "-" ? input : path_).string())));
  }
}

void OutputFile::write(std::string_view content) const {
  write([&](const File& file) { file.write(content); });
}

void OutputFile::write(const std::function<void(const File&)>& fill) const {
  if (is_standard_output(path_)) {
    std::fflush(stdout);
    return fill(File(dup(STDOUT_FILENO), "standard output"));
  }
  const auto status = status_at(path_, -1);
  if (status && !S_ISREG(status->st_mode)) {
    return fill(File(open(path_.c_str(), O_WRONLY | O_CLOEXEC), path_));
  }
  const std::filesystem::path target = std::filesystem::weakly_canonical(path_);
  const Draft draft(target, path_);
  if (status) fchmod(draft.file().descriptor(), status->st_mode & 0777);
  fill(draft.file());
  draft.rename_to(target);
}

}  // namespace histofw
