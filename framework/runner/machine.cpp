#include "runner/machine.hpp"

#include <histofw/detail/entry.hpp>

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cctype>
#include <ctime>
#include <fstream>

#include "support/build_info.hpp"
#include "support/system.hpp"

namespace histofw {
namespace {

// The first word of the driver's banner that looks like 580.65.06.
std::string nvidia_driver_version() {
  std::ifstream banner("/proc/driver/nvidia/version");
  for (std::string word; banner >> word;) {
    if (word.find('.') != std::string::npos &&
        word.find_first_not_of("0123456789.") == std::string::npos) {
      return word;
    }
  }
  return "unknown";
}

}  // namespace

Settings describe_host() {
  static const Settings host = {
      {"cpu", cpu_model()},
      {"cores", std::int64_t{usable_cores()}},
      {"memory", std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE)}};
  return host;
}

Settings describe_gpu(const GpuSurvey& survey, int device) {
  static const std::string driver = nvidia_driver_version();
  const GpuCard& card = survey.cards.at(device);
  return {{"gpu", card.name},
          {"gpuArchitecture", card.architecture},
          {"gpuMemory", static_cast<std::int64_t>(card.memory_bytes)},
          {"driver", driver},
          {"driverCuda", survey.driver_cuda}};
}

Settings describe_build() {
  return {{"version", build_info.version},      {"commit", build_info.commit},
          {"type", build_info.build_type},      {"compiler", build_info.compiler},
          {"toolkit", build_info.cuda_toolkit}, {"abi", std::int64_t{detail::abi_version}}};
}

std::string utc_timestamp() {
  return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", fmt::gmtime(std::time(nullptr)));
}

}  // namespace histofw
