// histofw [--experiment FILE] [FLAGS] [INPUT]
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/report_command.hpp"
#include "cluster/shard_folder.hpp"
#include "cluster/shard_run.hpp"
#include "diagnosis/diagnosis.hpp"
#include "report/terminal.hpp"
#include "runner/input_files.hpp"
#include "runner/sweep.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

std::vector<Flag> run_flags() {
  using Kind = Flag::Kind;
  return {
      {"output", Kind::value, "DIR", "Folder for the results (experiments: one in results/)"},
      {"resume", Kind::bare, "", "Run only the cases that --output does not have yet"},
      {"shard", Kind::value, "I/N", "Run share I of N of the cases, below --output"},
      {"dryRun", Kind::bare, "", "List all the cases, finished or not, and run none"},
      {"requireGpu", Kind::bare, "", "Fail, rather than skip cases, if there is no GPU"},
      {"save", Kind::value, "FILE", "Write the answer of a single case"},
      {"profile", Kind::bare, "", "Run one case once in this process, as for a debugger"},
      {"verify", Kind::bare, "", "Changes nothing: every answer is checked"},
  };
}

void check_flag_mix(const ParsedFlags& flags, const Experiment& experiment) {
  for (const char* single : {"save", "profile"}) {
    if (flags.has(single) && experiment.cases.size() != 1) {
      throw UsageError(fmt::format("--{} takes one case, and there are {}; narrow them with --set",
                                   single, experiment.cases.size()));
    }
    if (flags.has(single) && flags.has("shard")) {
      throw UsageError(fmt::format("--{} cannot go with --shard", single));
    }
  }
  if (flags.has("resume") && !flags.has("output")) {
    throw UsageError("--resume needs --output, to name the folder of the earlier run");
  }
  if (flags.has("resume") && flags.has("save")) {
    throw UsageError("--save cannot go with --resume, which may not run the case");
  }
}

OutputFile answer_file(const ParsedFlags& flags, const Case& one) {
  namespace fs = std::filesystem;
  const fs::path path = flags.get("save").value_or("");
  if (const auto folder = flags.get("output"); folder && !flags.has("dryRun")) {
    std::error_code reported_later;
    fs::create_directories(*folder, reported_later);
    if (fs::weakly_canonical(path) == fs::weakly_canonical(fs::path(*folder) / results_file_name)) {
      throw UsageError("--save names the file that holds the records; choose another");
    }
  }
  OutputFile file(path);
  for (const fs::path& used : {one.input.path, one.plugin->path, one.workload->source,
                               fs::path(flags.get("experiment").value_or(""))}) {
    file.refuse_if_same_as(used);
  }
  for (const auto& [key, used] : one.input.data) file.refuse_if_same_as(used);
  return file;
}

int list_cases(const std::vector<Case>& cases) {
  for (const Case& one : cases) {
    Settings chosen = one.params;
    const Settings usual = one.blank_record().defaults.at("measure");
    for (const auto& [name, value] : one.measure) {
      if (value != usual.at(name))
        chosen.emplace((chosen.contains(name) ? "measure." : "") + name, value);
    }
    fmt::print("{}\n", printable(fmt::format("{} {}{}{}", one.plugin->name, format_settings(chosen),
                                             chosen.empty() ? "on " : " on ",
                                             format_settings(one.input.values))));
  }
  print_note(fmt::format("{} case{}", cases.size(), cases.size() == 1 ? "" : "s"));
  return exit_ok;
}

void require_gpu(const std::vector<Case>& cases, Hardware& hardware) {
  if (const auto reason = hardware.lack_of({0})) throw GpuUnavailable("--requireGpu: " + *reason);
  for (const Case& one : cases) {
    const auto& defect = one.plugin->defect;
    const auto reason = defect && one.plugin->is_built_in
                            ? defect->message
                            : hardware.lack_of(device_ids(one.params));
    if (reason)
      throw GpuUnavailable(fmt::format("--requireGpu: {}: {}", one.plugin->name, *reason));
  }
}

std::optional<std::filesystem::path> results_folder(const ParsedFlags& flags,
                                                    const Experiment& experiment) {
  if (const auto named = flags.get("output")) return *named;
  if (!flags.has("experiment") || flags.has("profile")) return std::nullopt;
  return create_dated_folder(experiment.name);
}

// `is_single` asks for the coursework's lines, and makes a skipped case a failure.
int print_outcome(const std::vector<Record>& records, bool is_single, std::FILE* stream) {
  const bool lone_case_ran = is_single && records.back().status == Status::ok;
  if (is_single)
    fmt::print(stream, "{}{}", format_course_lines(records.back()), lone_case_ran ? "\n" : "");
  if (!is_single || lone_case_ran)
    fmt::print(stream, "{}", format_results(records, output_width()));
  const bool any_failed = std::any_of(records.begin(), records.end(), [](const Record& record) {
    return is_failure(record.status);
  });
  return any_failed || (is_single && !lone_case_ran) ? exit_case_failed : exit_ok;
}

int run_cases(const Arguments& arguments) {
  // A list of the cases, or a share of them, must be the same on every machine.
  const auto is_about_all = [](const std::string& word) {
    return same_name(word, "--dryRun") || lower_cased(word).starts_with("--shard");
  };
  CaseArguments given(arguments, run_flags(), ExperimentFile(arguments),
                      std::ranges::none_of(arguments, is_about_all));
  const ParsedFlags& flags = given.flags;
  std::vector<Case>& cases = given.experiment.cases;
  check_flag_mix(flags, given.experiment);
  std::optional<ShardRun> shard;
  if (flags.has("shard")) {
    shard.emplace(
        ShardRun::Request{Shard::parse(*flags.get("shard")), flags.get("output").value_or(""),
                          flags.has("resume"), flags.has("dryRun")},
        given.experiment);
  }
  std::optional<OutputFile> save;
  if (flags.has("save")) save = answer_file(flags, cases.front());
  const InputFiles inputs(
      cases, flags.has("dryRun") ? InputFiles::Purpose::list : InputFiles::Purpose::run);
  given.note_file_meant_for_flag();
  if (flags.has("dryRun")) return list_cases(cases);

  const bool profiles = flags.has("profile");
  if (profiles && !flags.has("samples")) cases.front().measure["samples"] = std::int64_t{1};
  Executor executor(profiles ? Mode::profile : Mode::timed, show_event);
  executor.hardware().takes_recent_host_read =
      cases.size() == 1 && !cases.front().plugin->source.empty();
  if (!profiles) diagnose_cases_of(executor);
  if (flags.has("requireGpu")) require_gpu(cases, executor.hardware());
  if (shard) return print_outcome(shard->run(command_line(arguments), executor), false, stdout);
  const auto folder = results_folder(flags, given.experiment);
  if (folder) refuse_sharded_folder(*folder);
  std::optional<ResultsWriter> results;
  if (folder) results.emplace(*folder, flags.has("resume"), show_event);
  const std::optional<File> answer = save ? std::optional(File::scratch()) : std::nullopt;

  std::vector<Record> records;
  try {
    std::optional<InterruptGuard> guard;
    if (!profiles) guard.emplace();
    records = run_sweep(given.experiment, command_line(arguments), executor,
                        results ? &*results : nullptr, {answer ? &*answer : nullptr});
  } catch (const Interrupted&) {
    if (folder) print_note("To go on, add: --resume --output " + shell_word(folder->string()));
    throw;
  }

  const std::vector<Record> of_cases = records_of(cases, records);
  const int code = print_outcome(of_cases, cases.size() == 1 && !flags.has("experiment"),
                                 flags.get("save") == "-" ? stderr : stdout);
  if (save && answer && records.back().status == Status::ok) {
    save->write([&](const File& file) { file.copy_from(*answer); });
  }
  if (folder) {
    print_note("Records: " + printable((*folder / results_file_name).string()));
    write_report(records, *folder);
  }
  print_verdict(of_cases);
  return code;
}

}  // namespace

Command run_command() {
  std::vector<Flag> flags = selection_flags();
  for (const Flag& flag : added_flags()) flags.push_back(flag);
  for (const Flag& flag : run_flags()) flags.push_back(flag);
  for (const Key& key : measure_keys()) flags.push_back(flag_for_key(key));
  return {"", "--experiment FILE [FLAGS]\n       histofw [--algorithm NAME] [FLAGS] [INPUT]",
          "Runs solutions, checks every answer and times every phase. An INPUT of - is\n"
          "standard input. Whole numbers take k, M, G and T, which are powers of 1024.",
          flags, run_cases};
}

}  // namespace histofw
