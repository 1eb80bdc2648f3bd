#include "report/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

#include "report/baselines.hpp"
#include "results/describe.hpp"
#include "results/fastest.hpp"
#include "results/figures.hpp"
#include "results/varying_keys.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

using Labels = std::vector<std::string>;

// Numbers the distinct label lists in the order that they first appear.
class LabelIndex {
 public:
  LabelIndex(const Labels& keys, std::span<const Record> records) : keys_(keys) {
    for (const std::string& key : keys) {
      // Beside 256M, 1048576 is 1M.
      has_units_.push_back(std::ranges::any_of(records, [&](const Record& record) {
        const auto value = key_of(record, key);
        return value && std::holds_alternative<std::int64_t>(*value) &&
               !parse_real(format_value(*value));
      }));
    }
  }

  std::size_t add(const Record& record) {
    Labels labels;
    for (std::size_t index = 0; index < keys_.size(); ++index) {
      const auto value = key_of(record, keys_[index]);
      labels.push_back(!value              ? ""
                       : has_units_[index] ? value_label(*value)
                                           : format_value(*value));
    }
    const auto [entry, is_new] = positions_.emplace(labels, ordered_.size());
    if (is_new) ordered_.push_back(labels);
    return entry->second;
  }
  const std::vector<Labels>& all() const { return ordered_; }

 private:
  Labels keys_;
  std::vector<bool> has_units_;
  std::map<Labels, std::size_t> positions_;
  std::vector<Labels> ordered_;
};

// A bare name that two keys have means the one that varies, or both if both do.
Labels keys_meant_by(const std::string& name, const Labels& varying) {
  Labels keys;
  std::copy_if(varying.begin(), varying.end(), std::back_inserter(keys),
               [&](const std::string& key) {
                 return key != bare_key(key) && same_name(bare_key(key), name);
               });
  if (keys.empty() || same_name(name, "algorithm")) keys.insert(keys.begin(), name);
  return keys;
}

// With every row key spelt out, and no name that could mean two keys.
TableSpec resolved(TableSpec spec, std::span<const Record> records) {
  const Labels varying = varying_keys(records);
  for (Labels* names : {&spec.rows, &spec.columns}) {
    for (const std::string& name : std::exchange(*names, {})) {
      for (const std::string& key : keys_meant_by(name, varying)) names->push_back(key);
    }
  }
  for (Selector* selector : {&spec.where, &spec.baseline}) {
    for (const auto& [name, values] : std::exchange(*selector, {}))
      (*selector)[keys_meant_by(name, varying).front()] = values;
  }
  for (TableSpec::Column& value : spec.values) {
    if (!is_figure(value.name)) value.name = keys_meant_by(value.name, varying).front();
  }
  const auto is_in = [&](const Labels& names, const std::string& key) {
    return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
      return same_name(name, key) || (same_name(bare_key(name), key) &&
                                      is_key_in(name.substr(0, name.find('.')), key, records));
    });
  };
  const bool takes_all = spec.rows.empty();
  Labels added;
  for (const std::string& key : varying) {
    if ((takes_all || keeps_apart(key, records)) && !is_in(spec.rows, key) &&
        !is_in(spec.columns, key)) {
      added.push_back(key);
    }
  }
  spec.rows.insert(spec.rows.begin(), added.begin(), added.end());
  return spec;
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

std::string why_untimed(const Record& record) {
  return record.status == Status::ok ? flag_of(record) : status_name(record.status);
}

void append_column(Table& table, const std::vector<const Record*>& winners, const std::string& name,
                   const Baselines& baselines, bool shows_status, bool shows_flagged,
                   bool with_mean) {
  double log_sum = 0;
  std::size_t counted = 0;
  for (std::size_t row = 0; row < winners.size(); ++row) {
    std::string& cell = table.rows[row].emplace_back();
    const Record* record = winners[row];
    if (!record) continue;
    const Record* baseline = baselines.of(*record);
    const bool is_of_answer = lower_cased(bare_key(name)).starts_with("accuracy") && !shows_status;
    if (is_trusted(*record) || is_of_answer || (record->status == Status::ok && shows_flagged)) {
      cell = cell_text(*record, name, baseline);
    } else if (shows_status) {
      cell = why_untimed(*record);
    }
    if (!is_trusted(*record)) continue;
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
    table.erase_column(static_cast<std::ptrdiff_t>(column));
  }
}

}  // namespace

void Table::erase_column(std::ptrdiff_t index) {
  headings.erase(headings.begin() + index);
  for (Labels& row : rows) row.erase(row.begin() + index);
}

Table build_table(const TableSpec& asked, std::span<const Record> records) {
  const TableSpec spec = resolved(asked, records);
  const Labels& keys = spec.rows;
  LabelIndex rows(keys, records);
  LabelIndex columns(spec.columns, records);
  std::map<std::pair<std::size_t, std::size_t>, const Record*> cells;
  for (const Record& record : records) {
    if (!matches(record, spec.where)) continue;
    keep_fastest(cells[{columns.add(record), rows.add(record)}], record, spec.best);
  }

  Table table{spec.title, {}, rows.all()};
  if (table.rows.empty()) return table;
  for (const std::string& key : keys) table.headings.push_back({key, false});
  const bool with_mean = spec.geometric_mean && !keys.empty();
  if (with_mean) table.rows.emplace_back(keys.size()).front() = "geometric mean";

  const Baselines baselines(spec.baseline, spec.best, records);
  const auto values =
      spec.values.empty() ? std::vector{TableSpec::Column{"", "kernel"}} : spec.values;
  // A flagged time is shown only with its warning beside it.
  const bool shows_warnings = std::any_of(values.begin(), values.end(), [](const auto& value) {
    return same_name(bare_key(value.name), "warnings");
  });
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
                                is_figure(value.name), value.name});
      append_column(table, winners, value.name, baselines,
                    !spec.columns.empty() && &value == &values.front(), shows_warnings, with_mean);
    }
    // Where a row is one case, a word such as "skipped" need not stand under a figure's heading.
    if (!spec.columns.empty()) continue;
    table.headings.push_back({"status", false, "record.status"});
    for (std::size_t row = 0; row < table.rows.size(); ++row)
      table.rows[row].push_back(row < winners.size() ? why_untimed(*winners[row]) : "");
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
  for (const char* name : {"setup", "prepare", "kernel", launch_phase, "finalize", "total",
                           "interval", "throughput", "limitShare"}) {
    spec.values.push_back({"", name});
  }
  spec.values.push_back({"limit", "record.limitName"});
  spec.values.push_back({fmt::format("vs {}", default_algorithm), "speedup"});
  spec.values.push_back({"", "gflops"});
  spec.values.push_back({"warnings", "record.warnings"});
  return build_table(spec, records);
}

}  // namespace histofw
