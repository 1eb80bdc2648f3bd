#include "grading/sandbox.hpp"

#include <fmt/format.h>
#include <link.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>
#include <string_view>
#include <utility>

#include "compiler/toolchain.hpp"
#include "runner/python_processes.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/kept_process.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t sandbox_file_bytes = 512 << 20;

void append_words(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

// For prlimit, which fails on a limit above the present one.
std::string limit_option(const char* name, int resource, std::uint64_t most) {
  rlimit present{};
  getrlimit(resource, &present);
  return fmt::format("--{}={}", name, std::min<std::uint64_t>(most, present.rlim_max));
}

// The rest of the environment may hold keys and names.
Words passed_environment() {
  constexpr std::array<std::string_view, 14> starts{"PYTHONPATH=",
                                                    "TRITON_INTERPRET=",
                                                    "TORCH_CUDA_ARCH_LIST=",
                                                    "PATH=",
                                                    "LD_LIBRARY_PATH=",
                                                    "LIBRARY_PATH=",
                                                    "CPATH=",
                                                    "CPLUS_INCLUDE_PATH=",
                                                    "NVCC_",
                                                    "CUDA_",
                                                    "OMP_",
                                                    "GOMP_",
                                                    "SLURM_MEM_PER_",
                                                    "SLURM_CPUS_ON_NODE="};
  Words kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (std::ranges::any_of(starts,
                            [&](std::string_view start) { return text.starts_with(start); }))
      kept.emplace_back(text);
  }
  return kept;
}

// Not all of the installation that it is part of: that may be ~/.local, or the home itself.
void add_tool_folders(GradingSandbox::Paths& paths, const fs::path& program) {
  const std::set<std::string> needed = {"bin",     "include", "lib",    "lib64",
                                        "libexec", "nvvm",    "targets"};
  std::error_code absent;
  for (const fs::path& file : {program, fs::canonical(program, absent)}) {
    paths.push_back(file);
    for (const fs::path& part : fs::directory_iterator(file.parent_path().parent_path(), absent)) {
      // conda keeps its C library in x86_64-conda-linux-gnu.
      if (needed.contains(part.filename()) || part.string().ends_with("-linux-gnu"))
        paths.push_back(part);
    }
  }
}

GradingSandbox::Paths system_paths() {
  // The driver reads /sys, and histofw finds its share of the cores there. Debian's nvcc has its
  // profile in /etc.
  GradingSandbox::Paths paths = {"/usr",
                                 "/bin",
                                 "/sbin",
                                 "/lib",
                                 "/lib64",
                                 "/sys",
                                 "/etc/alternatives",
                                 "/etc/ld.so.cache",
                                 "/etc/ld.so.conf",
                                 "/etc/ld.so.conf.d",
                                 "/etc/nvcc.profile",
                                 main_program(),
                                 installation_root() / "include/histofw"};
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* all) {
        static_cast<GradingSandbox::Paths*>(all)->push_back(
            fs::path(library->dlpi_name).parent_path());
        return 0;
      },
      &paths);
  for (const char* name : {"LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    std::istringstream listed(std::getenv(name) ? std::getenv(name) : "");
    for (std::string folder; std::getline(listed, folder, ':');) paths.emplace_back(folder);
  }
  std::erase_if(paths, [](const fs::path& path) { return !path.is_absolute(); });
  Words tools = {"bsdtar", "prlimit", "env"};
  for (const char* source : {"any.cpp", "any.cu"}) {
    try {
      append_words(tools, toolchain_for({source}).command);
    } catch (const UsageError&) {
      continue;  // only the sources that need this compiler are held up
    }
  }
  for (const std::string& word : tools) {
    if (const auto program = find_program(word)) add_tool_folders(paths, absolute(*program));
  }
  return paths;
}

// Each file appears in one place, its real one, so that hiding it there is enough. Another name for
// it becomes a link. A map's order puts a folder before what is in it.
Words mount_options(const GradingSandbox::Paths& shown, const GradingSandbox::Paths& hidden) {
  enum class Mount { show, hide, link };
  std::map<fs::path, Mount> mounts;
  std::error_code absent;
  for (const auto& [paths, mount] : {std::pair(&shown, Mount::show), {&hidden, Mount::hide}}) {
    for (const fs::path& path : *paths) {
      const fs::path real = fs::canonical(path, absent);
      if (absent || real == "/") continue;
      mounts[real] = mount;
      const fs::path name = (fs::absolute(path) / "").lexically_normal().parent_path();
      if (mount == Mount::show && fs::equivalent(name, real, absent))
        mounts.emplace(name, Mount::link);
    }
  }
  Words options;
  Words seals;
  std::vector<std::pair<fs::path, Mount>> above;
  for (const auto& [path, mount] : mounts) {
    while (!above.empty() && !is_within(path, above.back().first)) above.pop_back();
    const bool is_there = !above.empty() && above.back().second != Mount::hide;
    if (is_there != (mount == Mount::hide)) continue;
    above.emplace_back(path, mount);
    if (mount == Mount::show) {
      append_words(options, {"--ro-bind", path, path});
    } else if (mount == Mount::link) {
      append_words(options, {"--symlink", fs::canonical(path), path});
    } else if (fs::is_directory(path)) {
      append_words(options, {"--tmpfs", path});
      append_words(seals, {"--remount-ro", path});
    } else {
      append_words(options, {"--ro-bind", "/dev/null", path});
    }
  }
  append_words(options, seals);
  return options;
}

Words gpu_options() {
  Words options;
  for (const fs::path& device : fs::directory_iterator("/dev")) {
    // WSL has the one device dxg.
    if (device.filename().string().starts_with("nvidia") || device.filename() == "dxg")
      append_words(options, {"--dev-bind", device, device});
  }
  return options;
}

std::string process_limit() { return limit_option("nproc", RLIMIT_NPROC, 4096); }

[[noreturn]] void refuse_without_sandbox(const std::string& cause) {
  throw UsageError(cause + "; or add --noSandbox, to run the submissions with all your rights");
}

}  // namespace

bool is_within(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
         folder.end();
}

GradingSandbox::GradingSandbox(Kind kind, Paths shown, Paths hidden)
    : kind_(kind), shown_(std::move(shown)), hidden_(std::move(hidden)) {
  const auto found = find_program("bwrap");
  if (kind == Kind::bubblewrap && !found)
    refuse_without_sandbox("grade needs bubblewrap (bwrap): install it");
  if (!find_program("env")) throw UsageError("grade needs the program env on the PATH");
  if (kind != Kind::bubblewrap) return;
  bubblewrap_ = fs::absolute(*found);
  std::ranges::copy(system_paths(), std::back_inserter(shown_));
  // A submission could call a built-in solution, or include its source.
  hidden_.insert(hidden_.end(), {built_in_plugins(), shared_files(), shared_files() / "plugins"});
  // The driver would call this to remake its devices, which cannot work in a user namespace.
  hidden_.emplace_back("/usr/bin/nvidia-modprobe");
  if (const char* home = std::getenv("HOME")) hidden_.emplace_back(home);

  const TemporaryFolder folder;
  ProgramResult trial;
  // bubblewrap refuses --size before its release 0.7, and when it is installed setuid.
  for (const bool bounds_tmpfs : {true, false}) {
    bounds_tmpfs_ = bounds_tmpfs;
    Words command = launcher({}, folder.path(), gpu_options());
    append_words(command, {main_program(), "--version"});
    trial = run_programs({command}, 60).front();
    if (trial.exit_code == 0) return;
  }
  refuse_without_sandbox(fmt::format("bubblewrap does not work here ({}): see docs/teachers.md",
                                     printable(trimmed(trial.output))));
}

Words GradingSandbox::launcher(const Paths& readable, const fs::path& folder,
                               const Words& more) const {
  Words words = {"env", "-i", "-C", folder};
  append_words(words, passed_environment());
  const std::string own = is_on() ? "/tmp" : folder;
  append_words(words, {"HOME=" + own, "TMPDIR=" + own});
  if (!is_on()) return words;
  // Without a session of its own, it could type into the teacher's terminal.
  append_words(words, {bubblewrap_, "--unshare-user-try", "--unshare-pid", "--unshare-net",
                       "--unshare-ipc", "--unshare-uts", "--cap-drop", "ALL", "--new-session",
                       "--die-with-parent", "--proc", "/proc", "--dev", "/dev"});
  for (const char* place : {"/tmp", "/dev/shm"}) {
    if (bounds_tmpfs_) append_words(words, {"--size", std::to_string(sandbox_file_bytes)});
    append_words(words, {"--tmpfs", place});
  }
  Paths all = shown_;
  all.insert(all.end(), readable.begin(), readable.end());
  all.push_back(folder);
  append_words(words, mount_options(all, hidden_));
  append_words(words, more);
  // The loader takes this variable away from a setuid program.
  if (const char* libraries = std::getenv("LD_LIBRARY_PATH"))
    append_words(words, {"--setenv", "LD_LIBRARY_PATH", libraries});
  append_words(words, {"--remount-ro", "/dev", "--remount-ro", "/"});
  return words;
}

Words GradingSandbox::for_tool(const Paths& readable, const fs::path& folder) const {
  if (kind_ == Kind::none) return {};
  Words words = launcher(readable, folder, {"--bind", folder, folder, "--chdir", folder});
  append_words(words, {"prlimit", "--core=0", limit_option("as", RLIMIT_AS, tool_bytes),
                       limit_option("fsize", RLIMIT_FSIZE, sandbox_file_bytes)});
  if (is_on()) words.push_back(process_limit());
  return words;
}

Words GradingSandbox::for_worker(const fs::path& folder, bool needs_python) const {
  if (kind_ == Kind::none) return {};
  if (needs_python && python_folders_.empty()) python_folders_ = python_folders();
  Words more = gpu_options();
  append_words(more, {"--chdir", "/tmp"});
  Words words = launcher(needs_python ? python_folders_ : Paths(), folder, more);
  if (is_on()) append_words(words, {"prlimit", process_limit()});
  return words;
}

}  // namespace histofw
