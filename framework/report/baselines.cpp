#include "report/baselines.hpp"

#include <algorithm>

#include "results/figures.hpp"
#include "support/text.hpp"

namespace histofw {

Baselines::Baselines(const TableSpec& spec, std::span<const Record> records)
    : selector_(spec.baseline) {
  for (const Record& record : records) {
    if (record.status != Status::ok || !matches(record, selector_)) continue;
    const Record*& holder = fastest_[comparable_part(record)];
    if (is_better(record, holder, spec.best)) holder = &record;
  }
}

const Record* Baselines::of(const Record& record) const {
  Settings part = comparable_part(record);
  auto found = fastest_.find(part);
  // A baseline that ran on the CPU alone may have no GPU in its record.
  if (found == fastest_.end() && part.erase("gpu") != 0) found = fastest_.find(part);
  return found == fastest_.end() ? nullptr : found->second;
}

Settings Baselines::comparable_part(const Record& record) const {
  Settings part = record.input;
  for (const char* key : {"workload", "cache", "cpu", "gpu"}) {
    if (const auto value = key_of(record, key)) part[key] = *value;
  }
  // What the selector fixes may differ, as when pinned memory is held against pageable.
  std::erase_if(part, [&](const auto& entry) {
    return std::any_of(selector_.begin(), selector_.end(),
                       [&](const auto& fixed) { return same_name(fixed.first, entry.first); });
  });
  return part;
}

bool is_better(const Record& candidate, const Record* holder, const std::string& phase) {
  if (!holder) return true;
  if (candidate.status != Status::ok) return holder->status == Status::skipped;
  return holder->status != Status::ok ||
         candidate.ms.at(phase).median < holder->ms.at(phase).median;
}

}  // namespace histofw
