#include "cluster/slurm.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <system_error>

#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/output_file.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// As "1-3,7" or "1-8%2".
std::string array_text(const JobArray& array) {
  const std::set<int>& tasks = array.shards;
  std::string text;
  for (const int task : tasks) {
    if (!tasks.contains(task - 1)) {
      text += fmt::format("{}{}", text.empty() ? "" : ",", task);
    } else if (!tasks.contains(task + 1)) {
      text += fmt::format("-{}", task);
    }
  }
  return array.tasks_at_once == 0 ? text : fmt::format("{}%{}", text, array.tasks_at_once);
}

// An #SBATCH line has quoting rules of its own, so it gets nothing that needs any.
std::string job_name(const std::string& experiment) {
  std::string name = "histofw-" + experiment.substr(0, 40);
  std::replace_if(
      name.begin(), name.end(), [](unsigned char letter) { return std::isalnum(letter) == 0; },
      '-');
  return name;
}

// A backslash anywhere in a pattern turns off its %A and %a.
bool shares_one_log(const std::string& folder) { return folder.find('\\') != std::string::npos; }

// Absolute, because sbatch would put the current folder before it and read that as a pattern too.
std::string log_pattern(const std::string& folder) {
  const char special = shares_one_log(folder) ? '\\' : '%';
  std::string pattern;
  for (const char letter : folder) pattern.append(letter == special ? 2 : 1, letter);
  return pattern + (shares_one_log(folder) ? "/slurm.log" : "/slurm-%A_%a.log");
}

// Gives the exit code. The command's standard error is the user's.
int for_each_output_line(const std::string& command,
                         const std::function<void(std::string_view)>& take) {
  std::FILE* pipe = popen(command.c_str(), "re");
  if (!pipe) throw std::system_error(errno, std::generic_category(), "cannot start a shell");
  std::string line;
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) {
    line += static_cast<char>(letter);
    if (letter != '\n') continue;
    take(std::string_view(line).substr(0, line.size() - 1));
    line.clear();
  }
  const int status = pclose(pipe);
  return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

// Names the cluster of the folder's latest job, unless that is the local one.
std::filesystem::path cluster_record(const JobArray& array) {
  return array.folder / "histofw-job.cluster";
}

std::string on_cluster(const std::string& cluster) {
  return cluster.empty() ? "" : " on cluster " + printable(cluster);
}

void refuse_job_on(const std::string& clusters, const JobArray& array) {
  constexpr int not_installed = 127;
  // SQUEUE_STATES and its kin are the user's filters, and would hide jobs.
  const std::string command = fmt::format(
      "command -v squeue >/dev/null || exit {}; unset SLURM_CLUSTERS SQUEUE_ACCOUNT "
      "SQUEUE_LICENSES SQUEUE_NAMES SQUEUE_PARTITION SQUEUE_QOS SQUEUE_STATES; "
      "squeue --all --noheader --user={} --format='%F %o'{}",
      not_installed, getuid(), clusters.empty() ? "" : " --clusters=" + shell_word(clusters));
  std::string jobs = "\n";
  const int code =
      for_each_output_line(command, [&](std::string_view line) { (jobs += line) += '\n'; });
  if (code == not_installed) {
    throw UsageError(
        "Slurm's commands are not on PATH; without Slurm, run each --shard I/N by hand");
  }
  if (code != 0) {
    const bool is_earlier = !clusters.empty() && clusters != array.sbatch.clusters;
    throw UsageError(fmt::format(
        "squeue failed{}, so nothing was submitted{}", on_cluster(clusters),
        is_earlier
            ? "; if the job there has ended, delete " + in_quotes(cluster_record(array).string())
            : ""));
  }
  const std::size_t end = jobs.find(fmt::format(" {}\n", array.script_path().string()));
  if (end == std::string::npos) return;
  const auto rest_of_line = [&](std::size_t start, char stop) {
    return printable(jobs.substr(start, jobs.find(stop, start) - start));
  };
  constexpr std::string_view label = "\nCLUSTER: ";  // above the jobs of each, if it lists several
  const std::size_t labelled = jobs.rfind(label, end);
  const std::string cluster =
      labelled == std::string::npos ? clusters : rest_of_line(labelled + label.size(), '\n');
  throw UsageError(
      fmt::format("job {0}{1} is still queued or running in {2}; wait, or scancel {3}{0}",
                  rest_of_line(jobs.rfind('\n', end) + 1, ' '), on_cluster(cluster),
                  in_quotes(array.folder.string()),
                  cluster.empty() ? "" : fmt::format("-M {} ", printable(cluster))));
}

}  // namespace

std::filesystem::path JobArray::script_path() const {
  return std::filesystem::weakly_canonical(std::filesystem::absolute(folder)) / "histofw-job.sh";
}

std::filesystem::path JobArray::log_path(const std::string& job, int shard) const {
  return folder /
         (shares_one_log(script_path()) ? "slurm.log" : fmt::format("slurm-{}_{}.log", job, shard));
}

std::string JobArray::script() const {
  std::string exports;
  for (const char* variable : {"HISTOFW_PLUGIN_PATH", "HISTOFW_PYTHON"}) {
    if (const char* value = std::getenv(variable))
      exports += fmt::format("export {}={}\n", variable, shell_word(value));
  }
  // A task that Slurm starts again finds its own records, so each one has --resume.
  return fmt::format(
      "#!/bin/sh\n"
      "#SBATCH --job-name={}\n"
      "#SBATCH --array={}\n"
      "#SBATCH --open-mode=append\n"
      "cd {} || exit\n"
      "{}"
      "exec {}{} \\\n  --output {} --resume --shard \"$SLURM_ARRAY_TASK_ID/{}\"\n",
      job_name(name), array_text(*this), shell_word(std::filesystem::current_path().string()),
      exports, shell_word(main_program().string()), shell_words(arguments),
      shell_word(folder.string()), shard_count);
}

// The environment goes before the script's #SBATCH lines, and nothing can undo its SBATCH_WAIT.
std::string JobArray::sbatch_command(bool wait) const {
  return fmt::format(
      "env -u SBATCH_ARRAY_INX -u SBATCH_OPEN_MODE -u SBATCH_WAIT "
      "sbatch --parsable --ignore-pbs{} --array={} --output={}{} {}",
      wait ? " --wait" : "", array_text(*this),
      shell_word(log_pattern(script_path().parent_path())), shell_words(sbatch.words),
      shell_word(script_path().string()));
}

void refuse_queued_job(const JobArray& array) {
  std::string earlier;
  std::ifstream(cluster_record(array)) >> earlier;
  refuse_job_on("", array);
  if (!earlier.empty()) refuse_job_on(earlier, array);
  if (const std::string& asked = array.sbatch.clusters; !asked.empty() && asked != earlier) {
    refuse_job_on(asked, array);
  }
}

std::string send_job(const JobArray& array, bool wait, const Listener& tell) {
  OutputFile(array.script_path()).write(array.script());
  std::string job;
  const int code = for_each_output_line(array.sbatch_command(wait), [&](std::string_view line) {
    const std::size_t semicolon = std::min(line.find(';'), line.size());
    if (!parse_whole(line.substr(0, semicolon))) return tell(event::Milestone{printable(line)});
    job = line.substr(0, semicolon);
    const std::string cluster =
        semicolon < line.size() ? std::string(line.substr(semicolon + 1)) : array.sbatch.clusters;
    tell(event::Milestone{fmt::format(
        "Job {}{}: {} task{}. Records and logs: {}{}", job, on_cluster(cluster),
        array.shards.size(), array.shards.size() == 1 ? "" : "s", printable(array.folder.string()),
        wait ? "\nWaiting. Ctrl-C ends the wait, and leaves the job." : "")});
    if (cluster.empty()) {
      std::filesystem::remove(cluster_record(array));
    } else {
      OutputFile(cluster_record(array)).write(cluster + "\n");
    }
  });
  // With --wait, the code is also that of the worst task.
  if (job.empty()) {
    throw UsageError(fmt::format("sbatch {}, so nothing was submitted",
                                 code == 0 ? "gave no job number" : "failed"));
  }
  return job;
}

void test_job(JobArray array, const Listener& tell) {
  const TemporaryFolder scratch;
  array.folder = scratch.path();
  OutputFile(array.script_path()).write(array.script());
  const auto pass_on = [&](std::string_view line) { tell(event::Milestone{printable(line)}); };
  if (for_each_output_line(array.sbatch_command(false), pass_on) != 0) {
    throw UsageError("sbatch would refuse the job; nothing was submitted");
  }
  tell(event::Milestone{"That was only a test: nothing was submitted or written."});
}

}  // namespace histofw
