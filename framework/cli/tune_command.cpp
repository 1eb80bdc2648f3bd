// histofw tune --experiment FILE [--budget TIME]
#include <fmt/format.h>

#include <algorithm>

#include "cli/case_flags.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/report_command.hpp"
#include "diagnosis/diagnosis.hpp"
#include "report/terminal.hpp"
#include "results/describe.hpp"
#include "results/fastest.hpp"
#include "results/results_file.hpp"
#include "results/time_change.hpp"
#include "runner/input_files.hpp"
#include "runner/sweep.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/output_file.hpp"
#include "support/stopwatch.hpp"
#include "support/text.hpp"
#include "tuning/defaults.hpp"
#include "tuning/tuner.hpp"

namespace histofw {
namespace {

Key budget_key() {
  return {Parameter::real("budget", 30, 0.001, 604800, "Time for the whole search"),
          Key::Source::any, true};
}

std::vector<Flag> tune_flags() {
  return {flag_for_key(budget_key()),
          {"output", Flag::Kind::value, "DIR",
           "Folder for defaults.yaml and the records (a new one in results/)"}};
}

std::string flags_that_select(const Record& winner, const Case& one) {
  std::vector<Flag> host_flags = run_command().flags;
  std::erase_if(host_flags, [](const Flag& flag) { return is_added_name(flag.name); });
  for (const Flag& flag : input_flags(*one.workload)) host_flags.push_back(flag);
  const Arguments names = flags_that_name(one);
  std::string text(trimmed(shell_words({names.begin(), std::ranges::find(names, "--pluginPath")})));
  for (const auto& parameter : winner.params) {
    const auto& [name, value] = parameter;
    if (const Key* key = find_key(one.plugin->keys, name); key->is_compiled() || key->is_added()) {
      text += shell_words(flags_that_set(one, name, value));
      continue;
    }
    const bool is_shadowed = std::ranges::any_of(
        host_flags, [&](const Flag& flag) { return same_name(flag.name, parameter.first); });
    text += (is_shadowed ? " --param " + name + "=" : " --" + name + " ") +
            shell_word(format_value(value));
  }
  return printable(text);
}

std::string why_none_won(const std::vector<Record>& records) {
  const auto have = [&](Status status) {
    return std::ranges::count(records, status, &Record::status);
  };
  if (have(Status::ok) > 0)
    return "There is no winner, because the times of the right cases cannot be trusted.\n";
  return have(Status::skipped) == std::ssize(records)
             ? "There is no winner, because every case was skipped.\n"
             : "There is no winner, because no case gave a right answer.\n";
}

// `best` is a winner and the points that tie with it.
std::string format_best(const std::vector<Record>& best, const Case& example) {
  const bool is_energy = minimises_energy(example.measure);
  std::string text;
  if (best.size() > 1) {
    text = fmt::format(
        "These {} cases tie: none is clearly {:g}% {} than the best, whose values are saved.\n",
        best.size(), 100 * (is_energy ? energy_tie : default_threshold),
        is_energy ? "costlier" : "slower");
  }
  for (const Record& one : best) {
    text += fmt::format("{}, {} {} {}: {}\n", &one == best.data() ? "Best" : "Tied",
                        is_energy ? "energy" : metric_of(one), format_figure(cost_of(one)),
                        is_energy ? "mJ" : "ms", flags_that_select(one, example));
  }
  return text;
}

// A defaults file is never replaced unasked.
std::filesystem::path tuning_folder(const ParsedFlags& flags, const std::string& name) {
  const auto named = flags.get("output");
  if (!named) return create_dated_folder(name.empty() ? "tune" : name);
  std::filesystem::path folder = *named;
  std::error_code is_missing;
  if (std::filesystem::exists(folder / "defaults.yaml", is_missing) ||
      (std::filesystem::file_size(folder / results_file_name, is_missing) > 0 && !is_missing)) {
    throw UsageError(in_quotes(*named) + " already has results; choose another folder");
  }
  return folder;
}

// A log gets a line for each stage.
int tune_cases(const Arguments& arguments) {
  const Stopwatch since_start;
  CaseArguments given(arguments, tune_flags());
  const auto budget_text = given.flags.get("budget");
  const auto budget = std::get<double>(budget_text ? budget_key().parse(*budget_text)
                                                   : budget_key().parameter.default_value);
  const std::vector<TuningGrid> grids = tuning_grids(given.experiment.cases, show_event);
  const InputFiles inputs(given.experiment.cases, InputFiles::Purpose::run);
  given.note_file_meant_for_flag();
  const std::filesystem::path folder = tuning_folder(given.flags, given.experiment.name);
  ResultsWriter results(folder, false);

  std::vector<Record> records;
  const std::vector<TableSpec> tables = tables_of_extras(given.experiment.cases);
  const auto keep = [&](Record record) {
    record.experiment = given.experiment.name;
    record.command = "histofw tune" + command_line(arguments).substr(command_line({}).size());
    record.tables = tables;
    results.append(record);
    records.push_back(std::move(record));
  };
  std::size_t points_left = 0;
  for (const TuningGrid& grid : grids) points_left += grid.size();
  std::vector<Record> winners;
  std::string verdicts;
  const std::filesystem::path defaults = folder / "defaults.yaml";
  {
    Executor executor(Mode::timed, show_event);
    diagnose_cases_of(executor);
    const InterruptGuard guard;
    for (const TuningGrid& grid : grids) {
      const double share = static_cast<double>(grid.size()) / static_cast<double>(points_left);
      points_left -= grid.size();
      const std::vector<Record> best =
          tune_grid(grid, share * std::max(0.0, budget - since_start.seconds()), executor, keep);
      if (best.empty()) continue;
      winners.push_back(best.front());
      verdicts += format_best(best, *grid.front());
      OutputFile(defaults).write(format_defaults(winners));
    }
  }

  fmt::print("{}\n{}", format_results(records, output_width()),
             winners.empty() ? why_none_won(records) : verdicts);
  std::fflush(stdout);
  write_report(records, folder);
  if (std::ranges::any_of(records, had_busy_machine))
    print_note("warning: the machine was busy, so other values may be the best");
  if (!winners.empty())
    print_note("To use these values, add: --defaults " + printable(shell_word(defaults.string())));
  const bool any_failed = std::any_of(records.begin(), records.end(), [](const Record& record) {
    return is_failure(record.status);
  });
  return any_failed || winners.empty() ? exit_case_failed : exit_ok;
}

}  // namespace

Command tune_command() {
  std::vector<Flag> flags = selection_flags();
  for (const Flag& flag : tune_flags()) flags.push_back(flag);
  for (const Key& key : measure_keys()) flags.push_back(flag_for_key(key));
  return {"tune", "tune --experiment FILE [--budget 30s] [FLAGS]",
          "Search a grid for the best parameters, and write them for --defaults", flags,
          tune_cases};
}

}  // namespace histofw
