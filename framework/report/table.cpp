#include "report/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "report/baselines.hpp"
#include "report/varying_keys.hpp"
#include "results/figures.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

using Labels = std::vector<std::string>;

// Numbers the distinct label lists in the order that they first appear.
class LabelIndex {
 public:
  std::size_t add(const Record& record, const std::vector<std::string>& keys) {
    Labels labels;
    for (const std::string& key : keys) {
      const auto value = key_of(record, key);
      labels.push_back(value ? format_value(*value) : "");
    }
    const auto [entry, is_new] = positions_.emplace(labels, ordered_.size());
    if (is_new) ordered_.push_back(labels);
    return entry->second;
  }
  const std::vector<Labels>& all() const { return ordered_; }

 private:
  std::map<Labels, std::size_t> positions_;
  std::vector<Labels> ordered_;
};

std::vector<std::string> row_keys(const TableSpec& spec, std::span<const Record> records) {
  if (!spec.rows.empty()) return spec.rows;
  std::vector<std::string> keys = varying_keys(records);
  std::erase_if(keys, [&](const std::string& key) {
    return std::any_of(spec.columns.begin(), spec.columns.end(),
                       [&](const std::string& column) { return same_name(column, key); });
  });
  return keys;
}

std::string column_heading(const TableSpec& spec, const Labels& labels,
                           const TableSpec::Column& value, bool name_the_value) {
  Labels parts;
  for (std::size_t index = 0; index < labels.size(); ++index) {
    if (labels[index].empty()) continue;
    // A bare number would not say what it is.
    const bool speaks =
        !parse_whole(labels[index]) && !parse_real(labels[index]) && !parse_boolean(labels[index]);
    parts.push_back(speaks ? labels[index] : spec.columns[index] + "=" + labels[index]);
  }
  if (name_the_value)
    parts.push_back(value.label.empty() ? figure_heading(value.name) : value.label);
  return fmt::format("{}", fmt::join(parts, " "));
}

std::string cell_text(const Record& record, const std::string& name, const Record* baseline) {
  if (!is_figure(name)) {
    const auto value = key_of(record, name);
    return value ? format_value(*value) : "";
  }
  const auto figure = figure_of(record, name, baseline);
  return figure ? format_figure_value(name, *figure) : "";
}

void append_column(Table& table, const std::vector<const Record*>& winners, const std::string& name,
                   const Baselines& baselines, bool shows_status, bool with_mean) {
  double log_sum = 0;
  std::size_t counted = 0;
  for (std::size_t row = 0; row < winners.size(); ++row) {
    std::string& cell = table.rows[row].emplace_back();
    const Record* record = winners[row];
    if (!record) continue;
    const Record* baseline = baselines.of(*record);
    if (record->status == Status::ok) {
      cell = cell_text(*record, name, baseline);
    } else if (shows_status) {
      cell = status_name(record->status);
    }
    if (const auto figure = figure_of(*record, name, baseline); figure && *figure > 0) {
      log_sum += std::log(*figure);
      ++counted;
    }
  }
  if (!with_mean) return;
  // A mean over only some of the rows would flatter.
  table.rows.back().push_back(
      counted == winners.size()
          ? format_figure_value(name, std::exp(log_sum / static_cast<double>(counted)))
          : "");
}

void drop_empty_columns(Table& table) {
  for (std::size_t column = table.headings.size(); column-- > 0;) {
    if (std::any_of(table.rows.begin(), table.rows.end(),
                    [&](const Labels& row) { return !row[column].empty(); })) {
      continue;
    }
    const auto offset = static_cast<std::ptrdiff_t>(column);
    table.headings.erase(table.headings.begin() + offset);
    for (Labels& row : table.rows) row.erase(row.begin() + offset);
  }
}

}  // namespace

Table build_table(const TableSpec& spec, std::span<const Record> records) {
  std::vector<std::string> keys = row_keys(spec, records);
  // Times from different hardware never compete for one cell.
  const std::vector<std::string> varying = varying_keys(records);
  for (const char* hardware : {"cpu", "gpu"}) {
    const auto is_in = [&](const Labels& names) {
      return std::any_of(names.begin(), names.end(),
                         [&](const std::string& name) { return same_name(name, hardware); });
    };
    if (is_in(varying) && !is_in(keys) && !is_in(spec.columns)) keys.insert(keys.begin(), hardware);
  }

  LabelIndex rows;
  LabelIndex columns;
  std::map<std::pair<std::size_t, std::size_t>, const Record*> cells;
  for (const Record& record : records) {
    if (!matches(record, spec.where)) continue;
    const Record*& holder = cells[{columns.add(record, spec.columns), rows.add(record, keys)}];
    if (is_better(record, holder, spec.best)) holder = &record;
  }

  Table table{spec.title, {}, rows.all()};
  if (table.rows.empty()) return table;
  for (const std::string& key : keys) table.headings.push_back({key, false});
  const bool with_mean = spec.geometric_mean && !keys.empty();
  if (with_mean) table.rows.emplace_back(keys.size()).front() = "geometric mean";

  const Baselines baselines(spec, records);
  const auto values =
      spec.values.empty() ? std::vector{TableSpec::Column{"", "kernel"}} : spec.values;
  const bool name_each_value = values.size() > 1 || spec.columns.empty();
  if (!name_each_value) {
    const std::string unit = column_heading(spec, {}, values.front(), true);
    table.title = table.title.empty() ? unit : fmt::format("{} ({})", table.title, unit);
  }
  for (std::size_t column = 0; column < columns.all().size(); ++column) {
    std::vector<const Record*> winners(rows.all().size());
    for (auto cell = cells.lower_bound({column, 0});
         cell != cells.end() && cell->first.first == column; ++cell) {
      winners[cell->first.second] = cell->second;
    }
    for (const TableSpec::Column& value : values) {
      table.headings.push_back({column_heading(spec, columns.all()[column], value, name_each_value),
                                is_figure(value.name)});
      append_column(table, winners, value.name, baselines, &value == &values.front(), with_mean);
    }
  }
  drop_empty_columns(table);
  return table;
}

std::vector<Table> experiment_tables(std::span<const Record> records) {
  // A resumed run may have changed its tables, and then the latest count.
  std::map<std::string, const Record*> latest;
  for (const Record& record : records) latest[record.experiment] = &record;
  std::vector<TableSpec> specs;
  std::vector<Table> tables;
  for (const auto& [name, last] : latest) {
    for (const TableSpec& spec : last->tables) {
      if (std::find(specs.begin(), specs.end(), spec) != specs.end()) continue;
      specs.push_back(spec);
      const auto asks = [&](const Record& record) {
        const std::vector<TableSpec>& asked = latest.at(record.experiment)->tables;
        return std::find(asked.begin(), asked.end(), spec) != asked.end();
      };
      std::vector<Record> own;
      if (latest.size() > 1)
        std::copy_if(records.begin(), records.end(), std::back_inserter(own), asks);
      tables.push_back(build_table(spec, latest.size() > 1 ? own : records));
    }
  }
  return tables;
}

Table overview_table(std::span<const Record> records) {
  TableSpec spec;
  for (const char* name : {"setup", "prepare", "kernel", "finalize", "total", "interval",
                           "throughput", "limitShare"}) {
    spec.values.push_back({"", name});
  }
  spec.values.push_back({"limit", "limitName"});
  spec.values.push_back({fmt::format("vs {}", default_algorithm), "speedup"});
  spec.values.push_back({"", "warnings"});
  return build_table(spec, records);
}

}  // namespace histofw
