#include "diagnosis/profiler.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <sstream>

#include "diagnosis/ncu_pages.hpp"
#include "support/build_info.hpp"
#include "support/installation.hpp"
#include "support/kept_process.hpp"
#include "support/output_file.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"
#include "worker/wire.hpp"

namespace histofw {
namespace {

constexpr std::size_t most_profiled_launches = 24;
constexpr double ncu_patience_seconds = 20;
constexpr double python_patience_seconds = 120;  // to import and compile again

// So that all the passes over a run of this length take a few seconds.
Depth affordable_depth(double run_ms) {
  return run_ms <= 250 ? Depth::source : run_ms <= 700 ? Depth::hardware : Depth::timing;
}

// Throws, unless all that ncu has to say is that there was no kernel.
void blame_ncu_failure(const std::string& output) {
  const auto says = [&](const char* text) { return output.find(text) != std::string::npos; };
  if (says("ERR_NVGPUCTRPERM")) {
    throw NoCounters(
        "you may not read this GPU's counters (ERR_NVGPUCTRPERM). Ask the administrator to load "
        "the nvidia module with NVreg_RestrictProfilingToAdminUsers=0, or for a node that allows "
        "profiling. A container needs --cap-add SYS_ADMIN.",
        true);
  }
  if (says("Profiling is not supported on") || says("Skipping unsupported chip")) {
    throw NoCounters(
        "this ncu does not support the GPU. Ask for a release of Nsight Compute that does, and put "
        "it first on the PATH; `ncu --list-chips` shows what one supports. For a V100, take that "
        "of a CUDA 12 toolkit.",
        true);
  }
  if (says("driver resource was unavailable")) {
    throw NoCounters(
        "another program holds the GPU's counters. Wait for the other profiler, or ask the "
        "administrator to pause the monitoring with `dcgmi profile --pause`.",
        false);
  }
  // The replay's own message says more than ncu's, which then gives only its exit code.
  for (const std::string_view mark : {"histofw: ", "==ERROR== "}) {
    std::istringstream lines(output);
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with(mark)) continue;
      throw NoCounters(
          fmt::format("{}: {}",
                      mark.starts_with('=') ? "ncu failed, so ask for one that works with this "
                                              "machine's driver. It said"
                                            : "the case failed under ncu",
                      printable(trimmed(line.substr(mark.size(), 300)))),
          false);
    }
  }
  if (!says("No kernels were profiled"))
    throw NoCounters("ncu left no counters, and said " + in_quotes(trimmed(output)), false);
}

class Ncu {
 public:
  Ncu() {
    const auto found = find_program(
        "ncu", {cuda_programs(), std::filesystem::path(build_info.nvcc_path).parent_path()});
    if (!found) {
      throw NoCounters(
          "ncu is not installed. Ask for Nsight Compute, which comes with the CUDA toolkit, and "
          "put it on the PATH; on a cluster, try `module load cuda`.",
          true);
    }
    program_ = *found;
  }

  // Empty if it runs out of time.
  std::optional<Profile> collect(const Executor::Rerun& rerun, Depth depth) const {
    const TemporaryFolder folder;
    const std::string replay = folder.path() / "replay";
    const std::string report = folder.path() / "report.ncu-rep";
    OutputFile(replay).write(Wire::pack(rerun.replay));
    // The range `run` holds none of the host's own kernels, and a replay has no gate.
    std::vector<std::string> words = ncu_metric_flags(depth);
    words.insert(
        words.end(),
        {"--target-processes", "all", "--clock-control", "none", "--nvtx", "--nvtx-include", "run",
         "--launch-count", std::to_string(most_profiled_launches), "--kill", "yes", "--apply-rules",
         "no", "--export", report, main_program(), "explain", replay_flag, replay});
    const bool has_python =
        is_python_library(rerun.replay.library) || is_python_library(rerun.replay.input.workload);
    const ProgramResult ran = call(words, 2 * rerun.input.ms_with_reference / 1e3 +
                                              (has_python ? python_patience_seconds : 0));
    if (!ran.exit_code) return std::nullopt;

    const auto page = [&](std::vector<std::string> flags) {
      flags.insert(flags.end(), {"--import", report, "--csv", "--print-units", "base",
                                 "--print-kernel-base", "mangled"});
      return call(flags).output;
    };
    Profile profile;
    profile.depth = depth;
    const std::string raw = std::filesystem::exists(report) ? page({"--page", "raw"}) : "";
    profile.launches = read_raw_page(raw);
    profile.is_cut_short = profile.launches.size() >= most_profiled_launches;
    // Counters of a run that broke off would mislead. One that is cut short is killed on purpose.
    if (profile.launches.empty() || (ran.exit_code != 0 && !profile.is_cut_short))
      blame_ncu_failure(ran.output + raw);
    profile.least_bytes = static_cast<double>(rerun.input.work_bytes);
    if (depth == Depth::source && !profile.launches.empty())
      profile.places = read_source_page(page({"--page", "source", "--print-source", "cuda,sass"}));
    return profile;
  }

 private:
  ProgramResult call(std::vector<std::string> words, double more_seconds = 0) const {
    words.insert(words.begin(), {"env", "LC_ALL=C", program_});
    return run_programs({words}, ncu_patience_seconds + more_seconds).front();
  }

  std::string program_;
};

}  // namespace

Profile profile_case(const Case& one, const Record& record, Executor& executor) {
  const Ncu ncu;
  double run_ms = record.ms.at("kernel").median;
  const Executor::Rerun rerun = executor.hand_over(one, affordable_depth(run_ms) != Depth::source);
  const bool is_of_part = rerun.input.work_items < record.work_items;
  if (is_of_part)
    run_ms *= static_cast<double>(rerun.input.work_items) / static_cast<double>(record.work_items);

  const Depth planned = affordable_depth(run_ms);
  std::optional<Profile> profile = ncu.collect(rerun, planned);
  if (!profile && planned != Depth::timing) {
    profile = ncu.collect(rerun, planned == Depth::source ? Depth::hardware : Depth::timing);
  } else if (profile && !profile->launches.empty() && affordable_depth(profile->ms()) > planned) {
    // The run is long for its many launches or its copies, which are not repeated.
    if (auto deeper = ncu.collect(rerun, affordable_depth(profile->ms()))) profile = deeper;
  }
  if (!profile) {
    throw NoCounters(
        "ncu ran out of time. Try a smaller input. Kernels that wait for each other never end "
        "under ncu, which runs one at a time.",
        false);
  }
  profile->is_of_part = is_of_part;
  return *profile;
}

}  // namespace histofw
