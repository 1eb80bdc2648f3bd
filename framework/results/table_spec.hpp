// A table that an experiment asks for. It is stored with the records, which alone make a report.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace histofw {

// Runs when none is named, and is what speed-ups are measured against unless a table says
// otherwise.
inline constexpr const char* default_algorithm = "serial";

// Matches a record that has, for each key, one of the values listed.
using Selector = std::map<std::string, std::vector<std::string>>;

struct TableSpec {
  struct Column {
    std::string label;  // empty for the value's usual heading
    std::string name;   // a figure or a key

    bool operator==(const Column&) const = default;
  };

  std::string title;
  std::vector<std::string> rows;  // empty for all keys that vary and are not in `columns`
  std::vector<std::string> columns;
  std::vector<Column> values;  // empty for the kernel time
  Selector baseline = {{"algorithm", {default_algorithm}}};
  Selector where;
  std::string best = "kernel";  // the time that picks among the records of one cell
  bool geometric_mean = false;

  bool operator==(const TableSpec&) const = default;
};

}  // namespace histofw
