#pragma once

#include <map>
#include <span>
#include <utility>

#include "results/record.hpp"

namespace histofw {

// Finds what a record is compared with: the fastest verified record that `spec.baseline` selects,
// on the same input and hardware.
class Baselines {
 public:
  Baselines(const TableSpec& spec, std::span<const Record> records);

  // Null if there is none.
  const Record* of(const Record& record) const;

 private:
  Settings comparable_part(const Record& record) const;

  Selector selector_;
  std::map<Settings, const Record*> fastest_;
};

// A verified record beats one that is not; between two, the lower `phase` time wins.
bool is_better(const Record& candidate, const Record* holder, const std::string& phase);

}  // namespace histofw
