#include "experiment/needs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "experiment/axis.hpp"
#include "experiment/catalog.hpp"
#include "support/errors.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_first_variants = 1000;

// The keys that go to the compiler, and their values. Later layers override earlier ones.
void add_variants(PluginNeeds::Source& source, const std::vector<const Layer*>& layers) {
  std::map<std::string, std::vector<Value>> axes;
  for (const Layer* layer : layers) {
    for (const Assignment& assignment : *layer) {
      const bool is_macro = assignment.scope == Assignment::Scope::defines;
      if (!is_macro && !same_name(assignment.name(), compiler_flags_name)) continue;
      const Key key = is_macro ? assignment.key->blame([&] { return macro_key(assignment.name()); })
                               : compiler_flags_key();
      const Key* known = find_key(source.keys, key.name());
      if (!known) source.keys.push_back(key);
      if (known && known->name() != key.name())
        assignment.key->fail("two macros may not differ in letter case alone");
      axes[key.name()] = axis_values(key, assignment.value);
    }
  }
  std::vector<Settings> variants(1);
  for (const auto& [name, values] : axes) {
    std::vector<Settings> longer;
    for (std::size_t index = 0;
         index < std::min(variants.size() * values.size(), most_first_variants); ++index) {
      longer.emplace_back(variants[index / values.size()])[name] = values[index % values.size()];
    }
    variants = std::move(longer);
  }
  source.first_variants.insert(source.first_variants.end(), variants.begin(), variants.end());
}

// A problem's folder is like a shipped one's: a name there stands for the file of that name.
std::vector<fs::path> sources_named(const std::string& algorithm, const std::string& workload) {
  if (is_source_name(algorithm)) return {algorithm};
  std::vector<fs::path> found;
  // GPU MODE keeps the problem itself in reference.py.
  if (!is_problem_name(workload) || (algorithm == "reference" && !is_source_name(workload)))
    return found;
  for (const char* ending : {".cpp", ".cu", ".py"}) {
    const fs::path sibling = fs::path(workload).parent_path() / (algorithm + ending);
    std::error_code absent;
    const bool is_second = is_python_name(sibling) && (!found.empty() || sibling == workload);
    if (fs::is_regular_file(sibling, absent) && !is_second) found.push_back(sibling);
  }
  return found;
}

}  // namespace

bool PluginNeeds::Name::means(const std::string& shipped_algorithm) const {
  return same_name(algorithm, shipped_algorithm) ||
         same_name(algorithm, std::string(built_in_prefix) + shipped_algorithm);
}

std::optional<fs::path> problem_in(const fs::path& folder) {
  for (const char* name : {"problem.cpp", "problem.py", "challenge.py", task_file_name}) {
    std::error_code absent;
    if (fs::is_regular_file(folder / name, absent)) return folder / name;
  }
  return std::nullopt;
}

std::string name_in(const Node& node, std::string_view what, const fs::path& folder) {
  const std::string& text = node.as_text(what);
  fs::path path = node.line == 0 ? fs::path(text) : folder / text;
  const auto inner = what == "workload" && !text.empty() ? problem_in(path) : std::nullopt;
  // A plain word stays the name of a shipped problem, whatever folder `histofw new` has made.
  if (inner && (inner->stem() != "problem" || text.find_first_of("/.") != std::string::npos)) {
    path = *inner;
  } else if (!is_problem_name(text)) {
    return text;
  }
  node.blame([&] { return File::open_to_read(path); });
  // The file keeps its own name, even if it is a link.
  return fs::canonical(fs::absolute(path).parent_path()) / path.filename();
}

PluginNeeds plugin_needs(const Document& document, const fs::path& folder, const Layer& overrides,
                         const std::string& usual_workload) {
  PluginNeeds needs;
  for (const NodePtr& path : document.plugin_paths) {
    needs.paths.push_back(folder / path->as_text("pluginPath"));
    std::error_code unreadable;
    if (!fs::exists(needs.paths.back(), unreadable)) {
      path->fail(fmt::format("pluginPath {} does not exist", in_quotes(needs.paths.back())));
    }
  }
  Layer others = overrides;
  const NodePtr chosen_workload = take_override(others, "workload");
  const NodePtr chosen_algorithms = take_override(others, "algorithm");
  for (const Block& block : document.cases) {
    const NodePtr named = first_given({chosen_workload, block.workload, document.top.workload});
    const std::string workload = named ? name_in(*named, "workload", folder) : usual_workload;
    if (is_problem_name(workload) &&
        std::ranges::count(needs.problem_sources, fs::path(workload)) == 0) {
      if (lower_cased(workload).ends_with(".cu"))
        named->fail("a problem is plain C++, in a .cpp file, or Python");
      needs.problem_sources.emplace_back(workload);
    }
    const NodePtr names = first_given({chosen_algorithms, block.algorithms, document.top.algorithms,
                                       command_line_text(default_algorithm)});
    for (const NodePtr& name : one_or_many(names, "algorithm")) {
      needs.names.push_back({workload, name_in(*name, "algorithm", folder), named, name});
      for (const fs::path& path : sources_named(needs.names.back().algorithm, workload)) {
        const auto known =
            std::ranges::find_if(needs.sources, [&](const PluginNeeds::Source& source) {
              return source.path == path && same_name(source.workload, workload);
            });
        add_variants(known != needs.sources.end()
                         ? *known
                         : needs.sources.emplace_back(
                               PluginNeeds::Source{path, workload, {compiler_flags_key()}, {}}),
                     {&document.top.assignments, &block.assignments, &others});
      }
    }
  }
  return needs;
}

}  // namespace histofw
