// histofw report DIR... | --update FILE.md...
#include <fmt/format.h>

#include "cli/commands.hpp"
#include "report/marked_tables.hpp"
#include "report/result_folders.hpp"
#include "report/terminal.hpp"
#include "support/errors.hpp"
#include "support/notes.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

int update_markdown(const Arguments& files, bool only_check) {
  // A fault in any file leaves them all as they were.
  std::vector<std::pair<std::string, RefreshedMarkdown>> stale;
  for (const std::string& file : files) {
    RefreshedMarkdown refreshed = refresh_marked_tables(file);
    if (!refreshed.drifted.empty()) stale.emplace_back(file, std::move(refreshed));
  }
  for (const auto& [file, refreshed] : stale) {
    if (!only_check) OutputFile(file).write(refreshed.text);
    for (const std::size_t line : refreshed.drifted) {
      print_note(fmt::format("{}:{}: {}", printable(file), line,
                             only_check ? "the table differs from its records; run without --check"
                                        : "table rewritten"));
    }
  }
  return only_check && !stale.empty() ? exit_usage : exit_ok;
}

int make_report(const Arguments& arguments) {
  const ParsedFlags flags = parse_flags(arguments, report_command().flags);
  if (flags.has("update")) {
    Arguments files = flags.all("update");
    files.insert(files.end(), flags.positional.begin(), flags.positional.end());
    return update_markdown(files, flags.has("check"));
  }
  if (flags.has("check")) throw UsageError("--check goes with --update FILE.md");
  if (flags.positional.empty())
    throw UsageError("report needs a results folder, or --update FILE.md");
  const std::vector<Record> records =
      read_result_folders({flags.positional.begin(), flags.positional.end()});
  fmt::print("{}", format_results(records));
  return exit_ok;
}

}  // namespace

Command report_command() {
  using Kind = Flag::Kind;
  return {
      "report",
      "report DIR... [--output DIR]\n       histofw report [--check] --update FILE.md...",
      "Make tables, charts and a web page from stored results",
      {{"update", Kind::repeatable, "FILE.md...", "Rewrite the marked tables of Markdown files"},
       {"check", Kind::bare, "", "With --update: change nothing, and fail if a table differs"}},
      make_report};
}

}  // namespace histofw
