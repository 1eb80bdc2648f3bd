#include "worker/leftovers.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cfenv>
#include <filesystem>
#include <fstream>
#include <limits>
#include <set>
#include <utility>

#include "support/parallel.hpp"
#include "support/system.hpp"
#include "support/text.hpp"
#include "worker/gpu/gpu.hpp"

namespace histofw {
namespace {

constexpr std::int64_t harmless_growth = 32 << 20;

// Those that are neither the host's nor the CUDA driver's.
int plugin_threads() {
  std::error_code gone;
  int count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task", gone)) {
    std::string name;
    std::ifstream(task.path() / "comm") >> name;
    count += !name.empty() && !name.starts_with("cuda");
  }
  return count - 1 - pool_threads();
}

std::string process_settings() {
  std::error_code gone;
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  std::string settings =
      fmt::format("{} {} {} {} {}", std::filesystem::current_path(gone).string(),
                  std::string_view(reinterpret_cast<const char*>(&cores), sizeof cores),
                  getpriority(PRIO_PROCESS, 0), sched_getscheduler(0), std::fegetround());
  for (int resource = 0; resource < RLIMIT_NLIMITS; ++resource) {
    rlimit limit{};
    getrlimit(static_cast<__rlimit_resource>(resource), &limit);
    settings += fmt::format(" {}", limit.rlim_cur);
  }
  for (const auto which : {ITIMER_REAL, ITIMER_VIRTUAL, ITIMER_PROF}) {
    itimerval timer{};
    getitimer(which, &timer);
    settings += timerisset(&timer.it_value) || timerisset(&timer.it_interval) ? " timer" : "";
  }
  const volatile float tiny = std::numeric_limits<float>::denorm_min();
  return settings + (tiny * 2 == 0 ? " flushes to zero" : "");
}

bool has_children() {
  siginfo_t unused;
  return waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0;
}

}  // namespace

Leftovers::Footprint Leftovers::footprint() const {
  malloc_trim(0);
  Footprint now{plugin_threads(), static_cast<std::int64_t>(resident_bytes(getpid())), 0,
                process_settings()};
  for (const int device : std::set(devices_.begin(), devices_.end())) {
    const DeviceState state = gpu_runtime().state_of(device);
    now.free_device_bytes += static_cast<std::int64_t>(state.free_bytes);
    now.settings += state.settings;
  }
  return now;
}

void Leftovers::begin_case(const std::vector<int>& devices) {
  devices_ = devices;
  before_ = footprint();
}

void Leftovers::warmed_up() {
  if (std::exchange(is_warm_, true)) return;
  const Footprint now = footprint();
  before_.host_bytes = now.host_bytes;
  before_.free_device_bytes = now.free_device_bytes;
}

std::string Leftovers::end_case(bool is_lenient) {
  warmed_up();
  if (!is_lenient) end_openmp_threads();
  Footprint after = footprint();
  const int threads_allowed = is_lenient ? 2 * usable_cores() : before_.threads;
  // A thread that was just joined may still be listed.
  for (int tries = 0; tries < 20 && after.threads > threads_allowed; ++tries) {
    usleep(500);
    after.threads = plugin_threads();
  }
  host_growth_ += after.host_bytes - before_.host_bytes;
  device_growth_ += before_.free_device_bytes - after.free_device_bytes;

  if (after.threads > threads_allowed) return "threads running";
  if (has_children()) return "child processes behind";
  if (host_growth_ > harmless_growth) return format_bytes(host_growth_) + " of memory in use";
  if (device_growth_ > harmless_growth)
    return format_bytes(device_growth_) + " of GPU memory in use (or another program took it)";
  if (!is_lenient && after.settings != before_.settings)
    return "settings of its process or GPU changed";
  return {};
}

}  // namespace histofw
