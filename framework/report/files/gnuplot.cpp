#include "report/files/gnuplot.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <stdexcept>

#include "support/file.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr int line_pixels = 19;

// Where each character of UTF-8 text starts.
std::vector<std::size_t> character_starts(std::string_view text) {
  std::vector<std::size_t> starts;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if ((text[at] & 0xC0) != 0x80) starts.push_back(at);
  }
  return starts;
}

// The last line takes all that is left.
std::vector<std::string_view> wrapped(std::string_view text) {
  constexpr std::size_t columns = 76;
  std::vector<std::string_view> lines;
  while (text.size() > columns && lines.size() < 2 &&
         text.rfind(' ', columns) != std::string::npos) {
    lines.push_back(text.substr(0, text.rfind(' ', columns)));
    text.remove_prefix(lines.back().size() + 1);
  }
  lines.push_back(text);
  return lines;
}

}  // namespace

void Gnuplot::begin_chart(const std::string& title, const std::string& subtitle, int height) {
  const std::vector<std::string_view> lines = wrapped(subtitle);
  const int heading = 50 + line_pixels * static_cast<int>(lines.size());
  const double full = height + heading;
  add(fmt::format(R"(reset session
set encoding utf8
set terminal svg size {},{} dynamic noenhanced font 'Arial,15' background '#ffffff'
set output '{}.svg'
set tmargin at screen {}
set border 3 lc '#555555'
set tics nomirror out scale 0.5,0
set label {} at screen 0.015,{} font ',17')",
                  width, full, charts_++, height / full, text(title, 62), 1 - 18 / full));
  for (std::size_t line = 0; line < lines.size(); ++line) {
    add(fmt::format("set label {} at screen 0.015,{} font ',14' tc '#555555'",
                    text(lines[line], 76),
                    1 - (41 + line_pixels * static_cast<double>(line)) / full));
  }
}

void Gnuplot::add(std::string_view commands) { script_.append(commands).push_back('\n'); }

std::string Gnuplot::text(std::string_view text, std::size_t longest) {
  std::string shown = printable(text);
  const std::vector<std::size_t> starts = character_starts(shown);
  // Names that share a start mostly differ at their end.
  if (starts.size() > longest) {
    shown = shown.substr(0, starts[longest / 2]) + "…" +
            shown.substr(starts[starts.size() - (longest - 1) / 2]);
  }
  texts_.push_back(shown);
  // It is as long as the text, because gnuplot makes room by counting characters.
  return fmt::format("'{:~<{}}'", fmt::format("^{}", texts_.size() - 1),
                     std::min(starts.size(), longest));
}

std::string Gnuplot::with_texts(std::string_view svg) const {
  std::string finished;
  for (std::size_t mark = svg.find('^'); mark != std::string::npos; mark = svg.find('^')) {
    finished += svg.substr(0, mark);
    finished += xml_text(texts_.at(std::strtoul(&svg[mark + 1], nullptr, 10)));
    svg.remove_prefix(svg.find_first_not_of("0123456789~", mark + 1));
  }
  return finished.append(svg);
}

std::vector<std::string> Gnuplot::draw() const {
  const TemporaryFolder folder;
  const auto read = [&](const std::string& name) {
    return File::open_to_read(folder.path() / name).read_all(UINT64_MAX);
  };
  std::ofstream(folder.path() / "charts.gp") << script_ << "unset output\n";
  const int status =
      std::system(fmt::format("cd {} && gnuplot --default-settings charts.gp </dev/null >log 2>&1",
                              shell_word(folder.path().string()))
                      .c_str());
  if (WIFEXITED(status) && WEXITSTATUS(status) == 127) {
    throw std::runtime_error("gnuplot is not installed; install it and run histofw report again");
  }
  if (status != 0) {
    const std::string log(trimmed(read("log")));
    throw std::runtime_error("gnuplot failed: " + in_quotes(log.substr(log.rfind('\n') + 1)));
  }
  std::vector<std::string> charts;
  charts.reserve(charts_);
  for (int chart = 0; chart < charts_; ++chart)
    charts.push_back(with_texts(read(fmt::format("{}.svg", chart))));
  return charts;
}

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    switch (letter) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

}  // namespace histofw
