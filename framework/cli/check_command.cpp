// histofw check NAME
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "cli/case_flags.hpp"
#include "cli/check_report.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "experiment/added_keys.hpp"
#include "runner/discovery.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// A user's plugin decides it, and else a built-in one. Empty for a library too broken to say.
std::string workload_of(const std::string& name, const Catalog& catalog) {
  std::vector<std::string> names;
  // `check naive` means the course's.
  std::array<std::set<std::string>, 3> by_rank;
  for (const Plugin& plugin : catalog.plugins) {
    if (plugin.is_listed) names.push_back(plugin.name);
    if (!same_name(plugin.name, name) && plugin.source != name) continue;
    by_rank.at(!plugin.is_built_in ? 0 : plugin.is_solution ? 2 : 1).insert(plugin.workload);
  }
  std::set<std::string>& workloads = by_rank.at(!by_rank[0].empty()  ? 0
                                                : by_rank[1].empty() ? 2
                                                                     : 1);
  if (workloads.size() > 1) workloads.erase("");
  if (workloads.size() == 1) return *workloads.begin();
  if (!workloads.empty()) {
    throw UsageError(fmt::format("{} is a plugin of {}; choose with --workload", in_quotes(name),
                                 fmt::join(workloads, " and of ")));
  }
  const auto nearest = near_name(name, names);
  throw UsageError(
      fmt::format("unknown solution {}; {}", in_quotes(name),
                  nearest ? fmt::format("did you mean '{}'?", *nearest)
                          : "name its source file, or its library's folder with --pluginPath"));
}

// The problem's keys are unknown until the algorithm is, so any other flag is taken for one.
std::vector<Flag> flags_with_guessed_keys(const Arguments& arguments) {
  std::vector<Flag> flags = check_command().flags;
  for (std::size_t index = 0; index < arguments.size() && arguments[index] != "--"; ++index) {
    const std::string& word = arguments[index];
    const std::string name = word.starts_with("--") ? word.substr(2, word.find('=') - 2) : "";
    const auto is_named = [&](const Flag& flag) { return same_name(flag.name, name); };
    if (name.empty() || name.find_first_of(",*") != std::string::npos ||
        std::ranges::any_of(flags, is_named))
      continue;
    // A bool's flag may stand right before the source.
    const std::string next = index + 1 < arguments.size() ? arguments[index + 1] : "--";
    std::error_code unreadable;
    const bool takes_next =
        word.find('=') != std::string::npos ||
        (!next.starts_with("--") && !std::filesystem::is_regular_file(next, unreadable));
    flags.push_back({name, takes_next ? Flag::Kind::value : Flag::Kind::boolean, "", ""});
  }
  return flags;
}

// The trials of a problem that takes plugin classes are its own, so they hold no key.
Settings held_keys(const Arguments& arguments, const Workload& workload) {
  std::vector<Flag> flags = check_command().flags;
  std::vector<Key> keys = workload.takes_solve() ? workload.keys : std::vector<Key>();
  std::erase_if(keys, [](const Key& key) { return key.name() == "file"; });
  for (const Key& key : keys) flags.push_back(flag_for_key(key));
  const ParsedFlags parsed = parse_flags(arguments, flags);
  Settings held;
  for (const Key& key : keys) {
    const auto text = parsed.get(key.name());
    const bool is_own = key.name() == "seed" || same_name(key.name(), "large");
    if (!text || is_own) continue;
    if (text->starts_with('['))
      throw UsageError(fmt::format("check takes one value for --{}, and no list", key.name()));
    held[key.name()] = key.parse(*text);
  }
  return held;
}

void refuse_parameters(const ParsedFlags& flags, const Plugin& plugin) {
  for (const ParsedFlags::Given& flag : flags.given) {
    const Key* key = find_key(plugin.keys, flag.name);
    if (key && !key->is_added() && !key->is_compiled())
      throw UsageError(
          fmt::format("check chooses the values of {0} itself; leave out --{0}", key->name()));
  }
}

Settings measure_of(const ParsedFlags& flags, const Workload& workload) {
  const auto precision = flags.get("precision");
  if (!precision || find_key(workload.keys, "precision")) return {};
  return {{"precision", find_key(measure_keys(), "precision")->parse(*precision)}};
}

// What --threads, --compiler and --env say, unless the problem has such a key. The plugin gets a
// key for each variable.
Settings added_params(const ParsedFlags& flags, const Workload& workload, Plugin& plugin) {
  Settings params;
  for (const ParsedFlags::Given& flag : flags.given) {
    const bool is_variable = flag.name == env_key_name;
    if (find_key(workload.keys, flag.name) ||
        (!is_variable && flag.name != threads_key_name && flag.name != compiler_key_name))
      continue;
    std::string name = flag.name;
    std::string text = flag.value;
    if (is_variable) {
      const std::size_t equals = text.find('=');
      if (equals == std::string::npos)
        throw UsageError(fmt::format("--env takes NAME=VALUE, not {}", in_quotes(text)));
      name += "." + text.substr(0, equals);
      text.erase(0, equals + 1);
      add_keys(plugin, {variable_key(name)});
    }
    const Key* key = find_key(plugin.keys, name);
    if (!key || !key->is_added())
      throw UsageError(fmt::format("--{} does not apply to {}", flag.name, plugin.name));
    params[name] = key->parse(text);
  }
  return params;
}

int check_plugin(const Arguments& arguments) {
  const ParsedFlags flags = parse_flags(arguments, flags_with_guessed_keys(arguments));
  if (flags.positional.size() != 1 || flags.positional.front().empty()) {
    parse_flags(arguments, check_command().flags);  // a misspelt flag may have taken the name
    throw UsageError("check takes one plugin's name or one source, as in: histofw check mine.cu");
  }
  CheckOptions options{static_cast<std::uint64_t>(std::get<std::int64_t>(
                           seed_key().parse(flags.get("seed").value_or("1")))),
                       flags.has("large"), arguments};
  const NodePtr written = command_line_text(flags.positional.front());
  const std::string name = name_in(*written, "algorithm", "");
  std::string workload_name =
      name_in(*command_line_text(flags.get("workload").value_or("")), "workload", "");
  Layer choices = choices_in(arguments);
  choices.push_back({Assignment::Scope::any, command_line_text("algorithm"), written});
  if (workload_name.empty()) workload_name = problem_beside(name).value_or("");
  PluginNeeds needs = plugin_needs(read_document(nullptr), "", choices, workload_name);
  needs.paths = flags.all("pluginPath");
  needs.named_only = needs.runs_here = true;

  const Catalog catalog = discover_plugins(needs, std::make_shared<Compiler>(show_event));
  print_warnings(catalog);
  workload_name = workload_name.empty() ? workload_of(name, catalog)
                                        : catalog.find_workload(workload_name).name;
  Plugin plugin = catalog.find(workload_name, name);
  if (const auto note = catalog.note_on_name(plugin)) print_prose("note: " + *note);
  if (plugin.source.empty() && (flags.has("define") || flags.has(compiler_flags_name))) {
    throw UsageError(
        "--define and --compilerFlags are for a solution that is given as a source file");
  }
  const Workload* workload = catalog.lookup_workload(workload_name);
  if (!workload) workload = catalog.workloads.front().get();
  if (!plugin.is_solution) refuse_parameters(flags, plugin);
  options.held = held_keys(arguments, *workload);
  const Settings added = added_params(flags, *workload, plugin);
  std::vector<Case> subjects;
  for (Settings variant :
       plugin.source.empty() ? std::vector<Settings>(1) : needs.sources.front().first_variants) {
    variant.insert(added.begin(), added.end());
    subjects.push_back({workload, &plugin, variant, {}, measure_of(flags, *workload)});
  }

  Executor executor(Mode::check, show_event);
  const InterruptGuard guard;
  executor.expect(addresses_of(subjects));
  bool any_passed = false;
  for (const Case& subject : subjects) {
    print_note(printable(fmt::format(
        "Checking {} {}", plugin.path.lexically_proximate(std::filesystem::current_path()).string(),
        format_settings(subject.params))));
    const CheckOutcome outcome = check_and_report(subject, options, executor);
    if (outcome == CheckOutcome::failed) return exit_case_failed;
    any_passed = any_passed || outcome == CheckOutcome::passed;
  }
  return any_passed ? exit_ok : exit_case_failed;
}

}  // namespace

Command check_command() {
  using Kind = Flag::Kind;
  return {"check",
          "check FILE|NAME [--workload NAME] [--KEY VALUE] [FLAGS]",
          "Try a solution on edge cases, and show the smallest that fails",
          {{"workload", Kind::value, "NAME", "The problem or its file; a plugin names its own"},
           compiler_flags().front(),
           compiler_flags().back(),
           plugin_path_flag(),
           {threads_key_name, Kind::value, "N", threads_key().parameter.help},
           {env_key_name, Kind::repeatable, "NAME=VALUE", "An environment variable"},
           {compiler_key_name, Kind::value, "NAME", compiler_key().parameter.help},
           {"seed", Kind::value, "N", "Picks the random inputs and parameters (default 1)"},
           flag_for_key(*find_key(measure_keys(), "precision")),
           {"large", Kind::bare, "", "Go on to the default sizes, or to inputs of several GiB"}},
          check_plugin};
}

}  // namespace histofw
