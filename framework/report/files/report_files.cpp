#include "report/files/report_files.hpp"

#include <fmt/format.h>

#include "report/files/charts.hpp"
#include "report/files/exports.hpp"
#include "report/files/page.hpp"
#include "support/errors.hpp"
#include "support/notes.hpp"
#include "support/output_file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (!error) return;
  throw UsageError(fmt::format("cannot write the report to {}: {}", in_quotes(folder.string()),
                               error.message()));
}

// Removes what an earlier report drew and this one does not, and nothing else.
void write_charts(const std::vector<Chart>& charts, const std::filesystem::path& folder) {
  if (charts.empty()) return;
  make_folder(folder / "charts");
  for (const std::string& file : possible_chart_files()) std::filesystem::remove(folder / file);
  for (const Chart& chart : charts) OutputFile(folder / chart.file).write(chart.svg);
}

}  // namespace

void write_report(std::span<const Record> records, const std::filesystem::path& folder) {
  make_folder(folder);
  const OutputFile html(folder / "report.html");
  const Arrangement arrangement(records);
  const Charts charts = draw_charts(arrangement);
  if (charts.drawn.empty() && !charts.note.empty()) print_note("note: " + charts.note);
  write_charts(charts.drawn, folder);
  const Page page = compose_page(arrangement, charts);
  html.write(page_as_html(page));
  OutputFile(folder / "report.md").write(page_as_markdown(page));
  OutputFile(folder / "results.csv").write(format_csv(records));
  OutputFile(folder / "benchmark.json").write([&](const File& file) {
    write_benchmark_json(records, file);
  });
  print_note(fmt::format("Report: {}, and beside it report.md, results.csv{} benchmark.json{}",
                         printable((folder / "report.html").string()),
                         charts.drawn.empty() ? " and" : ",",
                         charts.drawn.empty() ? "" : " and charts/"));
}

}  // namespace histofw
