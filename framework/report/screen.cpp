#include "report/screen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <sstream>

#include "results/describe.hpp"
#include "results/figures.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr std::size_t column_gap = 2;

struct ScreenColumn {
  std::vector<std::string> heading;  // a line each
  std::vector<std::string> cells;
  bool is_numeric;
  std::size_t width;
};

// A time's unit moves from its heading into its cells.
void move_units_into_cells(Table& table) {
  const auto without_unit = [](std::string& text, const std::string& end) {
    if (text.ends_with(" ms" + end)) text.erase(text.size() - end.size() - 3, 3);
  };
  for (std::size_t column = 0; column < table.headings.size(); ++column) {
    Table::Heading& heading = table.headings[column];
    if (!heading.is_numeric || !figure_heading(heading.value).ends_with(" ms")) continue;
    without_unit(table.title, "");
    without_unit(table.title, ")");
    without_unit(heading.text, "");
    if (heading.text == "ms") heading.text = "time";
    if (names_milliseconds(heading.text)) continue;
    for (auto& row : table.rows) {
      const auto ms = parse_real(row[column]);
      if (ms) row[column] = time_label(*ms);
      if (ms && row[column].ends_with(" s")) row[column] += ' ';  // so that the digits line up
    }
  }
}

// Headings such as "copies=1" and "copies=4" become "1" and "4", and the title names their key.
void move_column_key_into_title(Table& table) {
  const auto first = std::ranges::find_if(
      table.headings, [](const Table::Heading& heading) { return !heading.value.empty(); });
  const std::span values(first, table.headings.end());
  if (values.empty() || table.title.empty()) return;
  const std::string prefix = first->text.substr(0, first->text.find('=') + 1);
  if (prefix.empty() || !std::ranges::all_of(values, [&](const Table::Heading& heading) {
        return heading.text.starts_with(prefix) && heading.text.find(' ') == std::string::npos;
      })) {
    return;
  }
  table.title += ", a column for each " + prefix.substr(0, prefix.size() - 1);
  for (Table::Heading& heading : values) heading.text.erase(0, prefix.size());
}

// A heading takes several lines rather than widen its column much.
ScreenColumn screen_column(const Table& table, std::size_t index) {
  constexpr std::size_t least_heading_width = 10;
  ScreenColumn column{{}, {}, table.headings[index].is_numeric, 0};
  for (const auto& row : table.rows) {
    column.width =
        std::max(column.width, width_of(column.cells.emplace_back(printable(row[index]))));
  }
  std::istringstream lines(word_wrapped(printable(table.headings[index].text),
                                        std::max(column.width, least_heading_width)));
  for (std::string line; std::getline(lines, line);) {
    column.width = std::max(column.width, width_of(column.heading.emplace_back(line)));
  }
  return column;
}

std::size_t width_with_gaps(std::span<const ScreenColumn> columns) {
  return std::accumulate(
      columns.begin(), columns.end(), std::size_t{0},
      [](std::size_t sum, const ScreenColumn& column) { return sum + column.width + column_gap; });
}

class ScreenLayout {
 public:
  ScreenLayout(Table table, std::size_t width)
      : ScreenLayout(std::move(table), width, width * 2 / 3) {}
  ScreenLayout(Table table, std::size_t width, std::size_t room_for_keys)
      : width_(width), groups_(table.rows.size()) {
    move_units_into_cells(table);
    move_column_key_into_title(table);
    title_ = printable(table.title);
    for (std::size_t index = 0; index < table.headings.size(); ++index) {
      const Table::Heading& heading = table.headings[index];
      const bool is_key = values_.empty() && heading.value.empty() && !heading.is_numeric;
      (is_key ? keys_ : values_).push_back(screen_column(table, index));
    }
    // Keys that would crowd out the figures become a line above their rows.
    while (width_with_gaps(keys_) > room_for_keys &&
           width_with_gaps(keys_) + width_with_gaps(values_) > width + column_gap) {
      const auto is_long = [&](const ScreenColumn& key) { return key.width > width / 3; };
      auto key = std::ranges::find_if(keys_, is_long);
      if (key == keys_.end()) key = keys_.begin();
      for (std::size_t row = 0; row < groups_.size(); ++row) {
        if (key->cells[row].empty()) continue;
        groups_[row] += fmt::format("{}{}={}", groups_[row].empty() ? "" : " ",
                                    key->heading.front(), key->cells[row]);
      }
      keys_.erase(key);
    }
  }

  bool is_one_block() const { return values_.empty() || block_end(0) == values_.size(); }

  std::string text() const {
    std::string text = title_.empty() ? "" : word_wrapped(title_, width_) + '\n';
    std::size_t first = 0;
    do {
      const std::size_t end = block_end(first);
      std::vector<ScreenColumn> columns = keys_;
      for (std::size_t index = first; index < end; ++index) columns.push_back(values_[index]);
      text += (first == 0 ? "" : "\n") + block(columns);
      first = end;
    } while (first < values_.size());
    return text;
  }

 private:
  std::size_t block_end(std::size_t first) const {
    std::size_t end = std::min(first + 1, values_.size());
    while (end < values_.size() &&
           width_with_gaps(keys_) +
                   width_with_gaps(std::span(values_).subspan(first, end + 1 - first)) <=
               width_ + column_gap) {
      ++end;
    }
    return end;
  }

  std::string block(const std::vector<ScreenColumn>& columns) const {
    std::string text;
    const auto add_line = [&](const auto& cell_of) {
      std::string line;
      for (const ScreenColumn& column : columns)
        line += padded(cell_of(column), column.width, column.is_numeric) + "  ";
      text += word_wrapped(line.substr(0, line.find_last_not_of(' ') + 1), width_, 4) + '\n';
    };
    std::size_t heading_lines = 0;
    for (const ScreenColumn& column : columns)
      heading_lines = std::max(heading_lines, column.heading.size());
    for (std::size_t left = heading_lines; left > 0; --left) {
      add_line([&](const ScreenColumn& column) {
        return left <= column.heading.size() ? column.heading[column.heading.size() - left] : "";
      });
    }
    for (std::size_t row = 0; row < groups_.size(); ++row) {
      if (groups_[row] != (row == 0 ? "" : groups_[row - 1]))
        text += word_wrapped("-- " + groups_[row], width_, 3) + '\n';
      add_line([&](const ScreenColumn& column) { return column.cells[row]; });
    }
    return text;
  }

  std::size_t width_;
  std::string title_;
  std::vector<std::string> groups_;  // for each row
  std::vector<ScreenColumn> keys_;
  std::vector<ScreenColumn> values_;
};

// Whether the phase is a twentieth of any case's total.
bool weighs_in_total(const char* phase, std::span<const Record> records) {
  return std::ranges::any_of(records, [&](const Record& record) {
    return record.status == Status::ok &&
           20 * record.ms.at(phase).median > record.ms.at("total").median;
  });
}

}  // namespace

std::string fit_table(Table table, std::size_t width) {
  const ScreenLayout roomy(table, width);
  if (roomy.is_one_block()) return roomy.text();
  const ScreenLayout tight(std::move(table), width, width / 8);
  return (tight.is_one_block() ? tight : roomy).text();
}

std::string fit_overview(std::span<const Record> records, std::size_t width) {
  Table table = overview_table(records);
  const auto drop = [&](std::string_view value) {
    const auto heading = std::ranges::find(table.headings, value, &Table::Heading::value);
    if (heading != table.headings.end()) table.erase_column(heading - table.headings.begin());
  };
  const bool prepares = weighs_in_total("prepare", records);
  const bool finalizes = weighs_in_total("finalize", records);
  const bool settles_total =
      std::ranges::any_of(records, [](const Record& one) { return metric_of(one) == "total"; });
  if (!prepares) drop("prepare");
  if (!finalizes) drop("finalize");
  if (!prepares && !finalizes && !settles_total) drop("total");
  // The lines below the table give each warning with its cases.
  for (const char* least_wanted :
       {"record.warnings", "setup", "record.limitName", "throughput", "interval", "finalize",
        "prepare", "speedup", settles_total ? "kernel" : "total", "limitShare"}) {
    if (ScreenLayout(table, width).is_one_block()) break;
    drop(least_wanted);
  }
  return fit_table(std::move(table), width);
}

}  // namespace histofw
