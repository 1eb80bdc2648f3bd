// histofw submit --experiment FILE --jobs N [FLAGS] [-- SBATCH ARGS]
#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/report_command.hpp"
#include "cluster/shard.hpp"
#include "cluster/shard_folder.hpp"
#include "cluster/slurm.hpp"
#include "report/terminal.hpp"
#include "results/planned_cases.hpp"
#include "runner/input_files.hpp"
#include "runner/sweep.hpp"
#include "support/errors.hpp"
#include "support/file_lock.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

std::vector<Flag> submit_flags() {
  using Kind = Flag::Kind;
  return {
      {"jobs", Kind::value, "N", "Tasks to divide the cases among; 8%2 runs 2 of 8 at a time"},
      {"wait", Kind::bare, "", "Wait for the tasks, then write the report"},
      {"output", Kind::value, "DIR", "Folder for the results (default: a new one in results/)"},
      {"resume", Kind::bare, "", "Send only the cases that --output does not have yet"},
      {"dryRun", Kind::bare, "", "Print the script, and send nothing"},
      {"requireGpu", Kind::bare, "", "Fail a task that has no GPU (implied by any GPU case)"},
  };
}

// Each task would find it only after its wait in the queue.
void refuse_defective_plugins(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    if (const auto& defect = one.plugin->defect) {
      throw UsageError(
          printable(fmt::format("{} cannot run: {}", one.plugin->name, defect->message)));
    }
  }
}

// The flags that choose the cases, as each task is to get them.
Arguments task_arguments(const ParsedFlags& flags, bool needs_gpu) {
  const std::vector<Flag> own = submit_flags();
  Arguments words;
  for (const ParsedFlags::Given& given : flags.given) {
    if (std::any_of(own.begin(), own.end(),
                    [&](const Flag& flag) { return flag.name == given.name; })) {
      continue;
    }
    if (given.value.empty()) {
      words.insert(words.end(), {"--" + given.name, ""});
    } else {
      words.push_back(fmt::format("--{}={}", given.name, given.value));
    }
  }
  words.insert(words.end(), flags.positional.begin(), flags.positional.end());
  if (needs_gpu) words.emplace_back("--requireGpu");
  return words;
}

void refuse_busy_folder(const JobArray& array) {
  refuse_queued_job(array);
  refuse_other_writers(array.folder);
}

std::set<int> unfinished_shards(const std::vector<Case>& cases, int count,
                                const std::vector<Record>& records) {
  const std::vector<int> shards = assign_shards(cases, count);
  const std::vector<bool> finished = finished_cases(blank_records(cases), records);
  std::set<int> unfinished;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    if (!finished[index]) unfinished.insert(shards[index]);
  }
  return unfinished;
}

std::set<int> shards_to_send(const JobArray& array, const std::vector<Case>& cases, bool resume) {
  const std::vector<Record> earlier = earlier_results(array.folder, resume);
  Executor executor(Mode::check, show_event);
  check_unchanged(earlier, cases, executor);
  std::set<int> shards = unfinished_shards(cases, array.shard_count, earlier);
  if (shards.empty()) print_note("Every case has a record, so there is nothing to submit.");
  return shards;
}

// The end of a log says why: cancelled, out of time, no GPU.
void explain_unfinished(const JobArray& array, const std::string& job,
                        const std::set<int>& shards) {
  constexpr int most_explained = 5;
  int explained = 0;
  for (const int shard : shards) {
    if (explained++ == most_explained) break;
    const std::filesystem::path path = array.log_path(job, shard);
    std::ifstream log(path);
    std::string last;
    for (std::string line; std::getline(log, line);) last = line;
    print_note(printable(
        last.empty()
            ? fmt::format("task {} did not finish, and left no log", shard)
            : fmt::format("task {} did not finish: {} (see {})", shard, last, path.string())));
  }
}

// The verdict comes from the records: Slurm's exit code knows nothing of earlier submissions.
int report_on_tasks(const JobArray& array, const std::string& job, const std::vector<Case>& cases) {
  std::vector<Record> records = earlier_results(array.folder, true);
  const std::vector<std::string> missing = apply_plan(array.folder, records);
  if (!records.empty()) write_report(records, array.folder, missing);
  fmt::print("{}{}", format_results(records, output_width()), format_missing(missing));
  std::fflush(stdout);
  explain_unfinished(array, job, unfinished_shards(cases, array.shard_count, records));
  const auto any_is = [&](const auto& test) {
    return std::any_of(records.begin(), records.end(),
                       [&](const Record& record) { return test(record.status); });
  };
  if (!missing.empty()) {
    print_note("To go on, submit again with: --resume --output " +
               printable(shell_word(array.folder.string())));
  } else if (!any_is([](Status status) { return status != Status::skipped; })) {
    print_note("Every case was skipped.");
  } else if (!any_is(is_failure)) {
    print_verdict(records);
    return exit_ok;
  }
  return exit_case_failed;
}

int send_array(JobArray& array, const std::vector<Case>& cases, const ParsedFlags& flags) {
  refuse_busy_folder(array);
  array.shards = shards_to_send(array, cases, flags.has("resume"));
  if (!flags.has("output")) array.folder = create_dated_folder(array.name);
  create_folder(array.folder);
  // Keeps a second submission out until the first one shows in the queue.
  const std::optional<File> lock = lock_for_writing(array.script_path());
  if (!lock) {
    throw UsageError(
        fmt::format("another histofw submit is using {}", in_quotes(array.folder.string())));
  }
  // Another submission may have come and gone since the look above.
  if (std::filesystem::exists(array.script_path())) refuse_busy_folder(array);

  OutputFile(array.folder / plan_file_name).write(format_plan(blank_records(cases)));
  const std::string job =
      array.shards.empty() ? "" : send_job(array, flags.has("wait"), show_event);
  if (flags.has("wait")) return report_on_tasks(array, job, cases);
  if (!job.empty()) fmt::print("{}\n", job);
  print_note("To merge the shards: histofw report " + printable(shell_word(array.folder.string())));
  return exit_ok;
}

int submit(const Arguments& all_arguments) {
  const auto terminator = std::find(all_arguments.begin(), all_arguments.end(), "--");
  const Arguments arguments(all_arguments.begin(), terminator);
  const SbatchOptions sbatch = SbatchOptions::parse(
      {terminator + (terminator == all_arguments.end() ? 0 : 1), all_arguments.end()});
  if (!arguments.empty() && arguments.front() == "suite")
    return submit_suite({arguments.begin() + 1, arguments.end()}, sbatch, submit_flags());
  if (peek_flag(arguments, "experiment").empty())
    throw UsageError("submit needs --experiment FILE");
  for (const char* flag : {"experiment", "defaults"}) {
    for (const std::string& file : peek_flag(arguments, flag)) refuse_stream(file);
  }
  CaseArguments given(arguments, submit_flags());
  const ParsedFlags& flags = given.flags;
  const std::vector<Case>& cases = given.experiment.cases;
  if (!flags.has("jobs")) throw UsageError("submit needs --jobs N");
  if (flags.has("resume") && !flags.has("output")) {
    throw UsageError("--resume needs --output, to name the folder of the earlier submission");
  }
  if (flags.get("output") == "") throw UsageError("--output needs the name of a folder");
  const TaskCount jobs = TaskCount::parse(*flags.get("jobs"));
  refuse_defective_plugins(cases);
  const InputFiles inputs(given.experiment.cases, InputFiles::Purpose::submit);
  given.note_file_meant_for_flag();

  const bool needs_gpu = flags.has("requireGpu") || any_needs_gpu(cases);
  if (needs_gpu && !sbatch.asks_for_gpu) {
    print_prose("note: a task that gets no GPU fails; most clusters need: -- --gres=gpu:1");
  }
  JobArray array{given.experiment.name,
                 task_arguments(flags, needs_gpu),
                 std::min(jobs.tasks, static_cast<int>(cases.size())),
                 {},
                 flags.get("output").value_or("results/NAME-DATE-TIME"),
                 sbatch,
                 jobs.at_once};
  if (!flags.has("dryRun") && !sbatch.is_test_only) return send_array(array, cases, flags);
  array.shards = shards_to_send(array, cases, flags.has("resume"));
  if (array.shards.empty()) return exit_ok;
  if (flags.has("dryRun")) {
    fmt::print("{}", array.script());
    print_note("Would run: " + printable(array.sbatch_command(flags.has("wait"))));
  } else {
    test_job(array, show_event);
  }
  return exit_ok;
}

}  // namespace

Command submit_command() {
  std::vector<Flag> flags = selection_flags();
  for (const Flag& flag : submit_flags()) flags.push_back(flag);
  return {"submit",
          "submit --experiment FILE --jobs N [FLAGS] [-- SBATCH ARGS]\n       histofw submit suite "
          "PROBLEMS SOLUTIONS --output DIR --jobs N [FLAGS]",
          "Run an experiment as a Slurm job array, as with -- --gres=gpu:1", flags, submit};
}

}  // namespace histofw
