// Talking to Slurm, through sbatch and squeue.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace histofw {

// Tasks that each run histofw in the current folder, with a --shard of their own.
struct JobArray {
  std::string name;
  std::vector<std::string> arguments;  // histofw's
  int shard_count = 1;
  std::set<int> shards;  // those to run
  std::filesystem::path folder;
  std::vector<std::string> sbatch_arguments;

  std::filesystem::path script_path() const;
  std::filesystem::path log_path(const std::string& job, int shard) const;
  std::string script() const;
  std::string sbatch_command(bool wait) const;
};

// Throws UsageError for what would replace the script or its tasks, or hide how they fare.
void check_sbatch_arguments(const std::vector<std::string>& arguments);

// A job of this user's that is waiting or running with this script. Throws UsageError if Slurm
// cannot be asked.
std::optional<std::string> queued_job(const std::filesystem::path& script);

// Sends the script, which must be written, and gives the job's number. Empty if sbatch sent
// nothing and had no complaint, as with --test-only. Throws UsageError if it refuses.
std::string send_job(const JobArray& array, bool wait);

}  // namespace histofw
