#include "experiment/catalog.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace histofw {

namespace {

bool answers_to(const Plugin& plugin, std::string_view workload, std::string_view name) {
  return same_name(plugin.name, name) && (plugin.workload == workload || plugin.workload.empty());
}

}  // namespace

void Catalog::add_workload(const std::shared_ptr<const Workload>& workload) {
  if (const Workload* other = lookup_workload(workload->name)) {
    if (!other->is_built_in && (workload->source.empty() || !other->source.empty())) {
      throw UsageError(
          fmt::format("two problems are named {}; rename one", in_quotes(workload->name)));
    }
    std::erase_if(workloads, [&](const auto& one) { return one.get() == other; });
  }
  workloads.insert(workload->name == default_workload ? workloads.begin() : workloads.end(),
                   workload);
}

void Catalog::add_plugins(const std::vector<Plugin>& found) {
  const auto rank = [](const Plugin& plugin) {
    return plugin.is_built_in ? 0 : plugin.source.empty() ? 1 : 2;
  };
  for (const Plugin& plugin : found) {
    const bool is_hidden = std::ranges::any_of(found, [&](const Plugin& other) {
      return rank(other) > rank(plugin) && answers_to(other, plugin.workload, plugin.name);
    });
    if (!is_hidden) plugins.push_back(plugin);
    if (!plugin.is_built_in) continue;
    Plugin& renamed = plugins.emplace_back(plugin);
    renamed.name.insert(0, built_in_prefix);
    renamed.is_listed = is_hidden;
  }
}

const Workload* Catalog::lookup_workload(std::string_view name) const {
  for (const auto& workload : workloads) {
    if (same_name(workload->name, name) || (!name.empty() && workload->source == name))
      return workload.get();
  }
  return nullptr;
}

const Workload& Catalog::find_workload(std::string_view name) const {
  if (const Workload* workload = lookup_workload(name)) return *workload;
  std::vector<std::string> names = shipped_workloads;
  for (const auto& workload : workloads) {
    if (std::ranges::count(names, workload->name) == 0) names.push_back(workload->name);
  }
  for (const char* ending : {".py", ".cpp"}) {
    const std::string file = std::string(name) + ending;
    if (std::error_code unreadable; std::filesystem::is_regular_file(file, unreadable))
      throw UsageError(
          fmt::format("unknown problem {}; did you mean {}?", in_quotes(name), in_quotes(file)));
  }
  throw UsageError(fmt::format("unknown problem {}{}", in_quotes(name),
                               std::filesystem::is_directory(name)
                                   ? "; name the problem's .cpp or .py file"
                                   : suggestion(name, names)));
}

const Plugin* Catalog::lookup(std::string_view workload, std::string_view name) const {
  // Records know a source by its name alone, so that must be its own too.
  for (const Plugin& plugin : plugins) {
    if (!name.empty() && plugin.source == name && answers_to(plugin, workload, plugin.name))
      return lookup(workload, plugin.name);
  }
  const Plugin* found = nullptr;
  for (const Plugin& plugin : plugins) {
    if (!answers_to(plugin, workload, name)) continue;
    if (found) {
      throw UsageError(fmt::format(
          "two plugins are named {}: {} and {}; leave one out, or rename it. A plugin has the "
          ".name of its HISTOFW_PLUGIN",
          in_quotes(name), printable(found->path.string()), printable(plugin.path.string())));
    }
    found = &plugin;
  }
  return found;
}

const Plugin& Catalog::find(std::string_view workload, std::string_view name) const {
  if (const Plugin* plugin = lookup(workload, name)) return *plugin;
  std::vector<std::string> names;
  for (const Plugin& plugin : plugins) {
    if (plugin.workload == workload && plugin.is_listed) names.push_back(plugin.name);
  }
  // It is the default, and nearly every problem has one.
  if (same_name(name, "serial")) {
    throw UsageError(fmt::format(
        "the problem {} has no solution 'serial'; name a solution, as in --algorithm FILE",
        workload));
  }
  if (name.starts_with('[')) throw UsageError("put a list in quotes, as in --algorithm '[a, b]'");
  for (const Plugin& plugin : plugins) {
    if (!same_name(plugin.name, name) && (name.empty() || plugin.source != name)) continue;
    throw UsageError(fmt::format("the solution {} belongs to the problem {}, not {}",
                                 in_quotes(plugin.name), plugin.workload, workload));
  }
  throw UsageError(fmt::format(
      "unknown solution {}{} (for one of your own, name its source file, or give --pluginPath)",
      in_quotes(name), suggestion(name, names)));
}

std::optional<std::string> Catalog::note_on_name(const Plugin& plugin) const {
  const Plugin* hidden = lookup(plugin.workload, std::string(built_in_prefix) + plugin.name);
  if (!hidden || !hidden->is_listed) return std::nullopt;
  return fmt::format("{} is {}; the built-in one is {}", plugin.name,
                     printable(plugin.path.string()), hidden->name);
}

std::vector<std::string> Catalog::owners_of(std::string_view parameter) const {
  std::vector<std::string> owners;
  for (const Plugin& plugin : plugins) {
    const Key* key = find_key(plugin.keys, parameter);
    if (plugin.is_listed && key && !key->is_added()) owners.push_back(plugin.name);
  }
  if (owners.empty() && find_key(unbuilt_keys, parameter)) return {"another shipped algorithm"};
  return owners;
}

bool Catalog::has_unbuilt_plugins() const {
  return std::any_of(plugins.begin(), plugins.end(), [](const Plugin& plugin) {
    return plugin.defect && (!plugin.source.empty() || plugin.defect->status == Status::skipped);
  });
}

std::string placement_name(Placement placement) {
  constexpr std::array names{"cpu", "gpu", "streaming", "hybrid"};
  return names.at(static_cast<std::size_t>(placement));
}

}  // namespace histofw
