#include "workloads/workload.hpp"

#include <fmt/format.h>

#include <limits>
#include <utility>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace histofw {

Key file_key(std::string help) {
  return {Parameter::choice("file", "", {}, std::move(help)), Key::Source::file};
}

Key generate_key(std::vector<std::string> generators, std::string help) {
  return {Parameter::choice("generate", "", std::move(generators), std::move(help)),
          Key::Source::generate};
}

Key seed_key() {
  return {Parameter::integer("seed", 1, 0, std::numeric_limits<std::uint32_t>::max(),
                             "Seed of the generator"),
          Key::Source::generate};
}

const Workload& find_workload(std::string_view name) {
  std::vector<std::string> names;
  for (const Workload* workload : all_workloads()) {
    if (same_name(workload->name(), name)) return *workload;
    names.push_back(workload->name());
  }
  throw UsageError(fmt::format("unknown workload {}{}", in_quotes(name), suggestion(name, names)));
}

}  // namespace histofw
