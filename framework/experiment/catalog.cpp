#include "experiment/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace histofw {

const Plugin* Catalog::lookup(std::string_view workload, std::string_view name) const {
  const Plugin* defective = nullptr;
  for (const Plugin& plugin : plugins) {
    if (!same_name(plugin.name, name)) continue;
    if (plugin.workload == workload && !plugin.defect) return &plugin;
    if (!defective && (plugin.workload == workload || plugin.workload.empty())) defective = &plugin;
  }
  return defective;
}

const Plugin& Catalog::find(std::string_view workload, std::string_view name) const {
  if (const Plugin* plugin = lookup(workload, name)) return *plugin;
  std::vector<std::string> names;
  for (const Plugin& plugin : plugins) {
    if (plugin.workload == workload) names.push_back(plugin.name);
  }
  for (const Plugin& plugin : plugins) {
    if (!same_name(plugin.name, name)) continue;
    throw UsageError(fmt::format("algorithm {} belongs to the workload {}, not {}", in_quotes(name),
                                 plugin.workload, workload));
  }
  throw UsageError(fmt::format("unknown algorithm {}{}", in_quotes(name), suggestion(name, names)));
}

std::vector<std::string> Catalog::owners_of(std::string_view parameter) const {
  std::vector<std::string> owners;
  for (const Plugin& plugin : plugins) {
    if (find_key(plugin.keys, parameter)) owners.push_back(plugin.name);
  }
  return owners;
}

bool Catalog::has_unbuilt_plugins() const {
  return std::any_of(plugins.begin(), plugins.end(), [](const Plugin& plugin) {
    return plugin.defect && plugin.defect->status == Status::skipped;
  });
}

std::string placement_name(Placement placement) {
  constexpr std::array names{"cpu", "gpu", "streaming", "hybrid"};
  return names.at(static_cast<std::size_t>(placement));
}

}  // namespace histofw
