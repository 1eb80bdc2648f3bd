#include "report/varying_keys.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "results/figures.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// Keys that have two values among the records that `group` gives the same name.
template <class Group>
std::set<std::string> differing(std::span<const Record> records, Settings Record::*part,
                                const Group& group) {
  std::map<std::string, Settings> first_values;
  std::set<std::string> keys;
  for (const Record& record : records) {
    Settings& first = first_values[group(record)];
    for (const auto& [key, value] : record.*part) {
      if (first.try_emplace(key, value).first->second != value) keys.insert(key);
    }
  }
  return keys;
}

}  // namespace

std::vector<std::string> varying_keys(std::span<const Record> records) {
  const auto any_record = [&](const auto& test) {
    return std::any_of(records.begin(), records.end(), test);
  };
  const auto together = [](const Record&) { return std::string(); };
  std::vector<std::string> keys;
  const auto add = [&](const std::set<std::string>& more) {
    for (const std::string& key : more) {
      if (std::find(keys.begin(), keys.end(), key) == keys.end()) keys.push_back(key);
    }
  };
  const std::set<std::string> machine = differing(records, &Record::machine, together);
  if (machine.contains("gpu") || machine.contains("cpu"))
    add({machine.contains("gpu") ? "gpu" : "cpu"});
  if (any_record([&](const Record& one) { return one.workload != records.front().workload; })) {
    add({"workload"});
  }
  if (any_record([](const Record& one) { return one.input.contains("file"); }) &&
      any_record([](const Record& one) { return one.input.contains("generate"); })) {
    add({"file", "generate"});
  }
  add(differing(records, &Record::input, together));
  add({"algorithm"});
  add(differing(records, &Record::params, [](const Record& one) { return one.algorithm; }));
  add(differing(records, &Record::measure, together));
  return keys;
}

std::string case_label(const Record& record, const std::vector<std::string>& keys) {
  std::string label = record.algorithm;
  for (const std::string& key : keys) {
    const auto value = key_of(record, key);
    if (value && key != "algorithm") label += fmt::format(" {}={}", key, format_value(*value));
  }
  return printable(label);
}

}  // namespace histofw
