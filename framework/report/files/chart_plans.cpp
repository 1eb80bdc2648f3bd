#include "report/files/chart_plans.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "results/describe.hpp"
#include "results/fastest.hpp"
#include "results/figures.hpp"
#include "results/time_change.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

constexpr std::size_t most_default_bars = 30;

std::size_t count_by(const RecordGroup& records, const KeyList& keys) {
  return group_by(records, keys).size();
}

ChartPlan plan_for(RecordGroup records, const std::string& value, KeyList x, KeyList series = {},
                   std::string kind = "") {
  ChartPlan plan{{}, std::move(records)};
  plan.spec.values = {{"", value}};
  plan.spec.x = std::move(x);
  plan.spec.series = std::move(series);
  plan.spec.kind = std::move(kind);
  return plan;
}

// What can be compared between inputs of different sizes.
std::string rate_figure(const RecordGroup& records, const std::string& metric) {
  const auto all_have = [&](const char* name) {
    return std::ranges::all_of(
        records, [&](const Record* one) { return figure_of(*one, name).has_value(); });
  };
  if (metric == "total") return all_have("totalThroughput") ? "totalThroughput" : metric;
  if (all_have("limit") && records.front()->work_unit != "operations" && all_have("throughput"))
    return "throughput";
  return all_have("itemRate") ? "itemRate" : metric;
}

// Joins keys that move together, such as file and generate, since they fill no grid. The dimension
// with the most values comes first.
std::vector<KeyList> dimensions_of(const RecordGroup& records, const KeyList& keys) {
  std::vector<KeyList> dimensions;
  for (const std::string& key : varying_among(records, keys)) {
    const auto partner = std::ranges::find_if(dimensions, [&](const KeyList& other) {
      return count_by(records, joined(other, {key})) <
             count_by(records, other) + count_by(records, {key});
    });
    (partner == dimensions.end() ? dimensions.emplace_back() : *partner).push_back(key);
  }
  std::ranges::stable_sort(dimensions, std::greater(),
                           [&](const KeyList& one) { return count_by(records, one); });
  return dimensions;
}

// Whether its first key makes an axis for lines.
bool is_scale(const RecordGroup& records, const KeyList& dimension) {
  const std::size_t places = count_by(records, dimension);
  return places > 2 &&
         std::ranges::all_of(
             dimension,
             [&](const std::string& key) { return count_by(records, {key}) == places; }) &&
         std::ranges::all_of(records, [&](const Record* one) {
           return number_of(*one, dimension.front()).has_value();
         });
}

// One value for every input and algorithm: as lines or bars while those stay legible, else as maps.
ChartPlan across_inputs(const Arrangement& arrangement, const RecordGroup& records,
                        const std::string& value) {
  const KeyList& names = arrangement.names;
  const std::vector<KeyList> dimensions = dimensions_of(records, arrangement.inputs);
  if (dimensions.empty()) return plan_for(records, value, names);
  const auto all_but = [&](const KeyList* left_out) {
    KeyList keys;
    for (const KeyList& dimension : dimensions) {
      if (&dimension != left_out) keys = joined(keys, dimension);
    }
    return keys;
  };
  const KeyList rivals = varying_among(records, names);
  for (const KeyList& dimension : dimensions) {
    if (!is_scale(records, dimension)) continue;
    const KeyList others = all_but(&dimension);
    if (count_by(records, joined(rivals, others)) <= 6)
      return plan_for(records, value, {dimension.front()}, joined(rivals, others));
    if (!rivals.empty() && count_by(records, others) <= 3)
      return plan_for(records, value, {dimension.front()}, rivals);
  }
  const KeyList inputs = all_but(nullptr);
  if (count_by(records, joined(inputs, names)) <=
      (rivals.empty() && dimensions.size() > 1 ? 8 : most_default_bars))
    return plan_for(records, value, inputs, rivals);
  if (dimensions.size() == 1) return plan_for(records, value, names, inputs, "heat");
  // Columns that are alike stand together when the key with the fewest values changes last.
  KeyList columns = all_but(&dimensions.front());
  std::ranges::stable_sort(columns, {},
                           [&](const std::string& key) { return count_by(records, {key}); });
  return plan_for(records, value, columns, dimensions.front(), "heat");
}

// Null if another algorithm is within its noise.
const Record* clear_winner(const Arrangement& arrangement, const RecordGroup& records,
                           const std::string& phase) {
  if (arrangement.was_busy) return nullptr;
  const Record* best = fastest_of(records, phase);
  for (const RecordGroup& own : group_by(records, arrangement.names)) {
    const Record* rival = fastest_of(own, phase);
    if (rival != best && !is_faster(best->ms.at(phase), rival->ms.at(phase))) return nullptr;
  }
  return best;
}

void add_one_input_plans(std::vector<ChartPlan>& plans, const Arrangement& arrangement,
                         const RecordGroup& records, const std::string& metric) {
  const bool phases_matter = std::ranges::any_of(records, [](const Record* one) {
    return one->ms.at("total").median > 1.1 * one->ms.at("kernel").median;
  });
  const bool has_rivals = count_by(records, arrangement.names) > 1;
  if (has_rivals) {
    ChartPlan& times = plans.emplace_back(plan_for(records, metric, arrangement.names));
    if (phases_matter) {
      const Record* by_kernel = clear_winner(arrangement, records, "kernel");
      const Record* by_total = clear_winner(arrangement, records, "total");
      times.spec.title = by_kernel && by_total && by_kernel->algorithm != by_total->algorithm
                             ? fmt::format("{} has the fastest kernel, {} wins end to end",
                                           by_kernel->algorithm, by_total->algorithm)
                             : "The kernel alone, and end to end";
      times.spec.values = {{"kernel time", "kernel"}, {"total time", "total"}};
    }
  }
  if (has_rivals ? !phases_matter : records.size() > 1) return;
  ChartPlan& phases =
      plans.emplace_back(plan_for(records, metric, arrangement.names, {}, "phases"));
  phases.spec.title = "Where the total time goes";
  phases.spec.values = {{"prepare", "prepare"}, {"kernel", "kernel"}, {"finalize", "finalize"}};
}

// For one algorithm on one input. No parameter is left at "its best", which would hide all that
// another one can make up for.
void add_grid_plans(std::vector<ChartPlan>& plans, const RecordGroup& records,
                    const KeyList& parameters, const std::string& metric) {
  const Record* best = fastest_of(records, metric);
  const auto through_best = [&](const KeyList& held) {
    RecordGroup slice = records;
    std::erase_if(slice, [&](const Record* one) {
      return !varying_among({one, best}, held).empty();
    });
    return slice;
  };
  // 1 if the noise hides it.
  const auto spread = [&](RecordGroup line) {
    std::erase_if(line, [&](const Record* one) {
      return is_too_noisy(one->ms.at(metric).median, plausible_range(one->ms.at(metric)));
    });
    if (line.empty()) return 1.0;
    const auto time = [&](const Record* one) { return std::max(one->ms.at(metric).median, 1e-6); };
    const auto [fastest, slowest] = std::ranges::minmax(line, {}, time);
    return is_faster(fastest->ms.at(metric), slowest->ms.at(metric)) ? time(slowest) / time(fastest)
                                                                     : 1;
  };
  std::vector<std::pair<double, ChartPlan>> effects;
  for (const std::string& key : parameters) {
    KeyList others = parameters;
    std::erase(others, key);
    std::vector<RecordGroup> lines = group_by(records, others);
    std::erase_if(lines, [](const RecordGroup& line) { return line.size() < 2; });
    if (lines.empty()) continue;
    const RecordGroup& steepest = *std::ranges::max_element(lines, {}, spread);
    ChartPlan plan = plan_for({}, metric, {key}, others);
    for (const RecordGroup& line : lines)
      plan.records.insert(plan.records.end(), line.begin(), line.end());
    if (lines.size() > most_series) {
      plan.records = through_best(others);
      if (plan.records != steepest)
        plan.records.insert(plan.records.end(), steepest.begin(), steepest.end());
      plan.remark = fmt::format("Through the fastest case, and where {} matters most.", key);
    }
    const double effect = spread(steepest);
    if (effect > 1)
      plan.spec.title =
          fmt::format("{} changes the time up to {} times", key, number_label(effect));
    effects.emplace_back(effect, std::move(plan));
  }
  // A search may have left no two cases that differ in one parameter alone.
  if (effects.empty()) plans.push_back(plan_for(records, metric, parameters));
  std::ranges::stable_sort(effects, std::greater(), [](const auto& one) { return one.first; });
  if (effects.size() > 1) {
    const KeyList& first = effects[0].second.spec.x;
    const KeyList& second = effects[1].second.spec.x;
    KeyList held = effects[0].second.spec.series;
    std::erase(held, second.front());
    const RecordGroup slice = through_best(held);
    if (slice.size() >= count_by(slice, first) + count_by(slice, second))
      plans.push_back(plan_for(slice, metric, second, first, "heat"));
  }
  for (auto& effect : effects) plans.push_back(std::move(effect.second));
}

// A rate shows what each thread adds, which a falling time hides. 0 is no count of threads.
bool add_scaling_plan(std::vector<ChartPlan>& plans, const RecordGroup& records,
                      const std::string& key, const KeyList& lines) {
  const auto is_fit = [&](const Record* one) {
    return number_of(*one, key) > 0 && metric_of(*one) == "kernel";
  };
  if (!std::ranges::all_of(records, is_fit) || count_by(records, lines) > most_series) return false;
  plans.push_back(plan_for(records, rate_figure(records, "kernel"), {key}, lines, "lines"));
  plans.back().spec.title = "Scaling with threads";
  return true;
}

void add_parameter_plans(std::vector<ChartPlan>& plans, const Arrangement& arrangement,
                         const RecordGroup& records, const std::string& metric) {
  const KeyList series = joined(arrangement.names, arrangement.inputs);
  std::map<std::string, RecordGroup> swept;  // the algorithms that vary only this parameter
  for (const RecordGroup& own : group_by(records, arrangement.names)) {
    const KeyList parameters = varying_among(own, arrangement.parameters, arrangement.inputs);
    if (parameters.size() == 1) {
      RecordGroup& alike = swept[parameters.front()];
      alike.insert(alike.end(), own.begin(), own.end());
    } else if (!parameters.empty()) {
      const std::vector<RecordGroup> inputs = arrangement.by_input(own);
      const auto size = [](const RecordGroup& one) {
        return std::pair(one.size(), one.front()->work_items);
      };
      add_grid_plans(plans, *std::ranges::max_element(inputs, {}, size), parameters, metric);
    }
  }
  for (const auto& [key, alike] : swept) {
    const KeyList lines = varying_among(alike, series);
    if (bare_key(key) == "threads" && add_scaling_plan(plans, alike, key, lines)) continue;
    const std::string value =
        count_by(alike, arrangement.inputs) > 1 ? rate_figure(alike, metric) : metric;
    if (is_scale(alike, {key}) || lines.empty()) {
      if (count_by(alike, lines) <= most_series)
        plans.push_back(plan_for(alike, value, {key}, lines));
    } else if (alike.size() <= most_default_bars) {
      plans.push_back(plan_for(alike, value, lines, {key}));
    }
  }
}

// The figure of the experiment's first table, if that has just one.
std::string tabled_figure(const RecordGroup& records) {
  const std::vector<TableSpec>& tables = records.back()->tables;
  if (tables.empty() || tables.front().values.size() != 1) return {};
  const std::string& name = tables.front().values.front().name;
  return figure_of(*records.back(), name) ? name : "";
}

void add_scope_plans(std::vector<ChartPlan>& plans, const Arrangement& arrangement,
                     const RecordGroup& records) {
  const std::string metric = arrangement.metric(records);
  const std::size_t inputs = count_by(records, arrangement.inputs);
  const std::size_t entries = count_by(records, joined(arrangement.inputs, arrangement.names));
  if (inputs == 1) add_one_input_plans(plans, arrangement, records, metric);
  // Where only the settings compete, their charts show the inputs too.
  const std::size_t before = plans.size();
  if (entries == inputs || inputs == 1) add_parameter_plans(plans, arrangement, records, metric);
  if (inputs == 1 || (plans.size() > before && arrangement.parameters.size() == 1)) return;
  RecordGroup compared = records;
  if (arrangement.baseline) {
    std::erase_if(compared,
                  [&](const Record* one) { return matches(*one, *arrangement.baseline); });
    plans.push_back(
        across_inputs(arrangement, compared, metric == "total" ? "totalSpeedup" : "speedup"));
    plans.back().spec.baseline = *arrangement.baseline;
  }
  const std::string tabled = tabled_figure(records);
  ChartPlan& rates = plans.emplace_back(
      across_inputs(arrangement, records, tabled.empty() ? rate_figure(records, metric) : tabled));
  // Each algorithm would get a map, and the baseline's adds little to that of the speed-ups.
  if (rates.spec.kind == "heat" && rates.spec.x != arrangement.names && !compared.empty())
    rates.records = compared;
  if (entries > inputs) add_parameter_plans(plans, arrangement, records, metric);
}

}  // namespace

std::vector<ChartPlan> default_chart_plans(const Arrangement& arrangement) {
  const RecordGroup& all = arrangement.trusted;
  // Times of different problems have no common scale, but shares of their limits do.
  if (count_by(all, {"record.workload"}) > 1 && all.size() <= most_default_bars &&
      varying_among(all, arrangement.inputs, arrangement.apart).empty() &&
      std::ranges::all_of(all, [](const Record* one) { return one->limit > 0; })) {
    ChartPlan plan = plan_for(all, "limitShare", joined({"workload"}, arrangement.names));
    plan.spec.title = "How close each comes to its limit";
    return {plan};
  }
  // Each problem, card or run gets its first chart before any gets a second.
  std::multimap<std::size_t, ChartPlan> ranked;
  for (const RecordGroup& records : group_by(all, arrangement.apart)) {
    std::vector<ChartPlan> own;
    add_scope_plans(own, arrangement, records);
    for (std::size_t rank = 0; rank < own.size(); ++rank)
      ranked.emplace(rank, std::move(own[rank]));
  }
  std::vector<ChartPlan> plans;
  plans.reserve(ranked.size());
  for (auto& entry : ranked) plans.push_back(std::move(entry.second));
  return plans;
}

ChartPlan asked_chart_plan(const Arrangement& arrangement, ChartSpec spec, RecordGroup records) {
  // A bare name that two keys have means the one that varies.
  const KeyList known = joined(joined(arrangement.names, arrangement.parameters),
                               joined(arrangement.inputs, arrangement.apart));
  const auto meant = [&](const std::string& name) {
    const auto found = std::ranges::find_if(known, [&](const std::string& key) {
      return same_name(key, name) || same_name(bare_key(key), name) ||
             (same_name(key, bare_key(name)) &&
              std::ranges::any_of(
                  records, [&](const Record* one) { return key_of(*one, name).has_value(); }));
    });
    return found == known.end() ? name : *found;
  };
  for (KeyList* keys : {&spec.x, &spec.series}) std::ranges::transform(*keys, keys->begin(), meant);
  for (Selector* selector : {&spec.where, &spec.baseline}) {
    for (const auto& [name, values] : std::exchange(*selector, {}))
      (*selector)[meant(name)] = values;
  }
  std::erase_if(records, [&](const Record* one) { return !matches(*one, spec.where); });
  if (records.empty()) return {};
  if (spec.values.empty())
    spec.values = {{"", spec.best.empty() ? arrangement.metric(records) : spec.best}};
  // The baseline's own speed-up is the line at 1.
  const auto is_base = [&](const Record* one) { return matches(*one, spec.baseline); };
  if (spec.values.size() == 1 && is_speedup(spec.values.front().name) && spec.where.empty() &&
      spec.baseline.size() == 1 && spec.baseline.contains("algorithm") &&
      !std::ranges::all_of(records, is_base)) {
    std::erase_if(records, is_base);
  }
  if (spec.x.empty()) {
    const ChartSpec suited = across_inputs(arrangement, records, "").spec;
    spec.x = varying_among(records, suited.x, spec.series);
    if (spec.x.empty()) spec.x = arrangement.names;
    if (spec.series.empty()) spec.series = suited.series;
    if (spec.kind.empty()) spec.kind = suited.kind;
  } else if (spec.series.empty()) {
    spec.series = varying_among(records, arrangement.names);
    std::erase_if(spec.series,
                  [&](const std::string& key) { return std::ranges::count(spec.x, key) > 0; });
    for (const std::string& key : arrangement.inputs) {
      const KeyList more =
          joined(spec.series, varying_among(records, {key}, joined(spec.x, spec.series)));
      if (count_by(records, more) <= most_series || spec.kind == "heat") spec.series = more;
    }
  }
  return {spec, records};
}

}  // namespace histofw
