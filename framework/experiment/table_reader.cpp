#include "experiment/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "results/figures.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

std::vector<NodePtr> table_part(const Node& table, std::string_view key) {
  const NodePtr node = table.find(key);
  return node ? one_or_many(node, key) : std::vector<NodePtr>{};
}

std::vector<std::string> texts_of(const std::vector<NodePtr>& nodes, std::string_view what) {
  std::vector<std::string> texts;
  texts.reserve(nodes.size());
  for (const NodePtr& node : nodes) texts.push_back(node->as_text(what));
  return texts;
}

// A plain name or list of names selects by algorithm.
std::vector<Node::Entry> selector_entries(const NodePtr& node) {
  if (!node) return {};
  if (node->kind == Node::Kind::map) return node->entries;
  return {{command_line_text("algorithm"), node}};
}

Selector read_selector(const NodePtr& node) {
  Selector selector;
  for (const auto& [key, value] : selector_entries(node)) {
    selector[key->text] = texts_of(one_or_many(value, key->text), key->text);
  }
  return selector;
}

// Pairs of label and name. A value without a label has a null key.
std::vector<Node::Entry> value_entries(const Node& table) {
  std::vector<Node::Entry> values;
  for (const NodePtr& value : table_part(table, "value")) {
    if (value->kind != Node::Kind::map) values.push_back({nullptr, value});
    values.insert(values.end(), value->entries.begin(), value->entries.end());
  }
  return values;
}

std::optional<bool> read_switch(const Node& spec, const char* key) {
  const NodePtr node = spec.find(key);
  if (!node) return std::nullopt;
  const auto wanted = parse_boolean(node->as_text(key));
  if (!wanted) node->fail(fmt::format("{} is true or false", key));
  return wanted;
}

// What tables and charts have in common.
template <class Spec>
Spec read_shared_spec(const Node& node) {
  Spec spec;
  if (const NodePtr title = node.find("title")) spec.title = title->as_text("title");
  for (const auto& [label, name] : value_entries(node)) {
    spec.values.push_back({label ? label->text : "", name->as_text("value")});
  }
  if (const NodePtr baseline = node.find("baseline")) spec.baseline = read_selector(baseline);
  spec.where = read_selector(node.find("where"));
  if (const NodePtr best = node.find("best")) {
    spec.best = lower_cased(best->as_text("best"));
    if (spec.best != "kernel" && spec.best != "total") {
      best->fail(fmt::format("best is kernel or total, not {}", in_quotes(best->text)));
    }
  }
  return spec;
}

TableSpec read_table(const Node& table) {
  table.as_map("table",
               {"title", "rows", "columns", "value", "baseline", "best", "where", "geometricMean"});
  auto spec = read_shared_spec<TableSpec>(table);
  spec.rows = texts_of(table_part(table, "rows"), "rows");
  spec.columns = texts_of(table_part(table, "columns"), "columns");
  spec.geometric_mean = read_switch(table, "geometricMean").value_or(false);
  return spec;
}

ChartSpec read_chart(const Node& chart) {
  chart.as_map("chart", {"title", "x", "series", "value", "where", "baseline", "best", "kind",
                         "logX", "logY", "intervals"});
  auto spec = read_shared_spec<ChartSpec>(chart);
  spec.x = texts_of(table_part(chart, "x"), "x");
  spec.series = texts_of(table_part(chart, "series"), "series");
  if (const NodePtr kind = chart.find("kind")) {
    spec.kind = lower_cased(kind->as_text("kind"));
    if (spec.kind != "lines" && spec.kind != "bars" && spec.kind != "heat")
      kind->fail(fmt::format("kind is lines, bars or heat, not {}", in_quotes(kind->text)));
  }
  spec.log_x = read_switch(chart, "logX");
  spec.log_y = read_switch(chart, "logY");
  spec.intervals = read_switch(chart, "intervals").value_or(true);
  return spec;
}

}  // namespace

std::vector<TableSpec> read_tables(const NodePtr& node) {
  std::vector<TableSpec> tables;
  for (const NodePtr& table : one_or_many(node, "table")) tables.push_back(read_table(*table));
  return tables;
}

std::vector<ChartSpec> read_charts(const NodePtr& node) {
  std::vector<ChartSpec> charts;
  for (const NodePtr& chart : one_or_many(node, "chart")) charts.push_back(read_chart(*chart));
  return charts;
}

void check_spec_names(const NodePtr& node, std::string_view section,
                      const std::vector<std::string>& case_keys,
                      const std::vector<std::string>& algorithms) {
  const auto require_among = [&](const Node& name, const std::vector<std::string>& known,
                                 std::string_view kind) {
    if (std::ranges::none_of(known, [&](const std::string& candidate) {
          return same_name(candidate, bare_key(name.text));
        })) {
      const std::string lower = lower_cased(name.text);
      const bool means_time = kind == "value" && (lower.ends_with("time") || lower.ends_with("ms"));
      name.fail(fmt::format("unknown {} {} in {}{}", kind, in_quotes(name.text), section,
                            means_time ? "; a time is named by its phase, as kernel or total"
                                       : suggestion(name.text, known)));
    }
  };
  std::vector<std::string> keys = record_key_names();
  keys.insert(keys.end(), case_keys.begin(), case_keys.end());
  std::vector<std::string> values = figure_names();
  values.insert(values.end(), keys.begin(), keys.end());
  for (const NodePtr& table : one_or_many(node, section)) {
    for (const char* part : {"rows", "columns", "x", "series"}) {
      for (const NodePtr& key : table_part(*table, part)) require_among(*key, keys, "key");
    }
    for (const char* part : {"baseline", "where"}) {
      for (const auto& [key, wanted] : selector_entries(table->find(part))) {
        require_among(*key, keys, "key");
        if (!same_name(key->text, "algorithm")) continue;
        for (const NodePtr& name : one_or_many(wanted, part)) {
          require_among(*name, algorithms, "algorithm");
        }
      }
    }
    for (const Node::Entry& value : value_entries(*table)) {
      if (!is_section_figure(value.value->text)) require_among(*value.value, values, "value");
    }
  }
}

}  // namespace histofw
