#include "runner/discovery.hpp"

#include <histofw/detail/label.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <list>

#include "runner/label.hpp"
#include "runner/libraries.hpp"
#include "runner/remote_workload.hpp"
#include "runner/resolution.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/notes.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

constexpr double load_timeout_seconds = 20;
constexpr double unwanted_load_timeout_seconds = 1;
constexpr std::size_t loaded_at_once = 32;

std::string cannot_use(const fs::path& path, const std::string& cause) {
  return fmt::format("cannot use {}: {}", printable(path.string()), printable(cause));
}

void give_up_on(Plugin& plugin, Status status, const std::string& cause) {
  plugin.defect = {status, cannot_use(plugin.path, cause)};
  print_prose("warning: " + plugin.defect->message);
}

std::string cause_of(const WorkerLost& lost) {
  return lost.status == Status::timeout ? "it hangs while loading" : lost.message;
}

void place(Plugin& plugin, Placement placement, bool multi_gpu) {
  plugin.placement = placement;
  if (!plugin.needs_gpu()) return;
  for (const Key& key : device_keys(multi_gpu)) plugin.keys.push_back(key);
}

class Discovery {
 public:
  explicit Discovery(const PluginNeeds& needs) : needs_(needs) {
    for (const fs::path& path : find_libraries(needs)) add_library(path);
    for (const fs::path& source : needs.problem_sources) add_problem_source(source);
    describe_workloads();
    for (const PluginNeeds::Source& source : needs.sources) add_source(source);
    describe_plugins();
    catalog_.add_plugins(plugins_);
  }

  Catalog take() { return std::move(catalog_); }

 private:
  struct Problem {
    fs::path library;
    bool is_built_in;
    fs::path source = {};
  };

  // Learns what it can without loading it. A case can then name a library that does not load and
  // get the cause, rather than another plugin of that name.
  void add_library(const fs::path& path) {
    const fs::path folder = fs::weakly_canonical(path).parent_path();
    Plugin plugin{.name = path.stem(), .placement = Placement::cpu, .path = path};
    plugin.is_built_in = folder.parent_path() == fs::weakly_canonical(built_in_plugins());
    if (plugin.is_built_in && plugin.name == "problem") return problems_.push_back({path, true});
    if (plugin.is_built_in || path.extension() == ".unbuilt") plugin.workload = folder.filename();
    try {
      if (path.extension() == ".unbuilt") {
        const std::string lack = File::open_to_read(path).read_all(100);
        plugin.placement = Placement::gpu;
        plugin.defect = {Status::skipped, "not built, because the build had no " +
                                              (lack.empty() ? "CUDA toolkit" : lack)};
      } else if (plugin.is_built_in && !fs::exists(path)) {
        plugin.defect = {Status::error, "not built yet; it will be when a command names it"};
      } else if (!plugin.is_built_in) {
        const Label label = read_label(path);
        plugin.workload = label.workload;
        if (!label.name.empty()) plugin.name = label.name;
        if (!label.layout.empty() && label.layout != detail::library_layout) {
          throw UsageError(
              fmt::format("it is built for {}, and histofw for {}; rebuild it to match",
                          label.layout, detail::library_layout));
        }
        if (label.kind == Label::Kind::problem)
          return problems_.push_back({fs::absolute(path), false});
      }
    } catch (const UsageError& error) {
      give_up_on(plugin, Status::error, error.what());
    }
    plugins_.push_back(plugin);
  }

  void add_problem_source(const fs::path& source) {
    const Compiled& compiled = compiler().result_of({.source = source, .is_problem = true});
    if (compiled.fault) {
      throw UsageError(fmt::format("the problem {} does not compile:\n{}",
                                   printable(source.filename().string()), compiled.fault->message));
    }
    problems_.push_back({compiled.library, false, source});
  }

  void describe_workloads() {
    std::list<WorkerProcess> workers;
    for (const Problem& problem : problems_)
      workers.emplace_back(&parent_).send(DescribeWorkload{problem.library});
    auto worker = workers.begin();
    for (const Problem& problem : problems_) {
      std::string cause;
      try {
        auto workload = std::make_shared<RemoteWorkload>(
            Wire::unpack<WorkloadInfo>(worker++->receive({load_timeout_seconds})));
        workload->library = problem.library;
        workload->source = problem.source;
        workload->is_built_in = problem.is_built_in;
        catalog_.add_workload(workload);
        continue;
      } catch (const UsageError& error) {
        cause = error.what();
      } catch (const WorkerLost& lost) {
        cause = cause_of(lost);
      }
      if (!problem.source.empty()) throw UsageError(cannot_use(problem.source, cause));
      print_prose("warning: " + cannot_use(problem.library, cause));
    }
  }

  void add_source(const PluginNeeds::Source& source) {
    const Workload* workload =
        source.workload.empty() ? nullptr : &catalog_.find_workload(source.workload);
    Plugin plugin{.workload = workload ? workload->name : "",
                  .name = source.path.stem(),
                  .keys = source.keys,
                  .path = source.path,
                  .source = source.path};
    // A solution declares nothing, so it is compiled only when a case needs it.
    if (workload && workload->takes_solutions()) {
      place(plugin, source.path.extension() == ".cu" ? Placement::gpu : Placement::cpu, false);
    } else {
      compile_first_variant(plugin, source.first_variants);
    }
    plugins_.push_back(plugin);
  }

  // A static_assert may rule some out.
  void compile_first_variant(Plugin& plugin, const std::vector<Settings>& variants) {
    Workers workers(false);
    Hardware hardware(workers);
    for (const Settings& variant : variants) {
      const Compiled& compiled = compiler().result_of(recipe_of(plugin, variant, hardware));
      if (compiled.fault) {
        plugin.defect = defect_of(*compiled.fault, nullptr);
        if (compiled.fault->kind == CompileFault::Kind::static_assertion) continue;
        return;
      }
      if (read_label(compiled.library).kind == Label::Kind::solution) {
        throw UsageError(
            fmt::format("{} defines solve, so name its problem, as in --workload transpose{}",
                        printable(plugin.source.filename().string()),
                        plugin.workload.empty()
                            ? ""
                            : "; " + plugin.workload + " takes a class and HISTOFW_PLUGIN"));
      }
      plugin.defect.reset();
      libraries_[plugin.source] = compiled.library;
      return;
    }
  }

  bool is_wanted(const Plugin& plugin) const {
    const auto may_be_it = [&](const std::string& name) {
      const auto has_name = [&](const Plugin& one) { return same_name(one.name, name); };
      return has_name(plugin) || (!is_source_name(name) && !name.starts_with(built_in_prefix) &&
                                  std::ranges::none_of(plugins_, has_name));
    };
    return plugin.is_built_in || !plugin.source.empty() || needs_.algorithms.empty() ||
           std::ranges::any_of(needs_.algorithms, may_be_it);
  }

  // False for a solution, which is not loaded to be described.
  bool needs_loading(Plugin& plugin) const {
    if (plugin.defect) return false;
    if (!plugin.source.empty()) return libraries_.contains(plugin.source);
    const Workload* workload = catalog_.lookup_workload(plugin.workload);
    if (!plugin.is_built_in || !workload || !workload->takes_solutions()) return true;
    const Label label = read_label(plugin.path);
    plugin.summary = label.summary;
    place(plugin, label.placement, false);
    return false;
  }

  void describe_plugins() {
    for (auto next = plugins_.begin(); next != plugins_.end();) {
      std::list<std::pair<Plugin*, WorkerProcess>> loading;
      for (; next != plugins_.end() && loading.size() < loaded_at_once; ++next) {
        if (!needs_loading(*next)) continue;
        loading.emplace_back(&*next, &parent_)
            .second.send(
                DescribePlugin{next->source.empty() ? next->path : libraries_.at(next->source)});
      }
      const Stopwatch since_start;
      for (auto& [plugin, worker] : loading) {
        take_description(
            *plugin, worker,
            is_wanted(*plugin)
                ? load_timeout_seconds
                : std::max(unwanted_load_timeout_seconds - since_start.seconds(), 0.01));
      }
    }
  }

  void take_description(Plugin& plugin, WorkerProcess& worker, double timeout_seconds) const {
    try {
      const auto [workload, info] = Wire::unpack<Description>(worker.receive({timeout_seconds}));
      plugin.name = info.name;
      plugin.workload = catalog_.find_workload(workload).name;
      plugin.summary = info.summary;
      for (const Parameter& parameter : info.parameters) {
        if (find_key(plugin.keys, parameter.name))
          throw UsageError(fmt::format("its parameter {} has a macro's name", parameter.name));
        plugin.keys.push_back({parameter});
      }
      place(plugin, info.placement, info.multi_gpu);
    } catch (const UsageError& error) {
      give_up_on(plugin, Status::error, error.what());
    } catch (const WorkerLost& lost) {
      give_up_on(plugin, lost.status, cause_of(lost));
    }
  }

  const PluginNeeds& needs_;
  WorkerProcess parent_;
  std::vector<Problem> problems_;
  std::vector<Plugin> plugins_;
  std::map<fs::path, fs::path> libraries_;  // of the sources that are plugins
  Catalog catalog_;
};

}  // namespace

Catalog discover_plugins(const PluginNeeds& needs) { return Discovery(needs).take(); }

}  // namespace histofw
