#include "cli/case_flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "experiment/added_keys.hpp"
#include "experiment/needs.hpp"
#include "experiment/yaml_reader.hpp"
#include "runner/discovery.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/text.hpp"
#include "tuning/defaults.hpp"

namespace histofw {
namespace {

bool has_flag(const std::vector<Flag>& flags, std::string_view name) {
  return std::any_of(flags.begin(), flags.end(),
                     [&](const Flag& flag) { return same_name(flag.name, name); });
}

// The parameters of plugins that are not built are unknown, and a student's script still passes
// them. So a flag that is no likely misspelling is taken for one.
void add_flags_of_unbuilt_plugins(std::vector<Flag>& flags, const Arguments& arguments) {
  std::vector<std::string> known;
  known.reserve(flags.size());
  for (const Flag& flag : flags) known.push_back(flag.name);
  for (std::size_t index = 0; index < arguments.size() && arguments[index] != "--"; ++index) {
    const std::string& word = arguments[index];
    if (!word.starts_with("--")) continue;
    const std::string name = word.substr(2, word.find('=') - 2);
    if (name.empty() || name.find_first_of(",*") != std::string::npos || near_name(name, known))
      continue;
    const std::string next = index + 1 < arguments.size() ? arguments[index + 1] : "-";
    const bool takes_next = !next.starts_with('-') && !std::filesystem::exists(next);
    flags.push_back({name, takes_next ? Flag::Kind::value : Flag::Kind::boolean, "", ""});
  }
}

std::vector<Flag> all_case_flags(std::vector<Flag> flags, const Catalog& catalog,
                                 const Arguments& arguments) {
  for (const Flag& flag : selection_flags()) flags.push_back(flag);
  for (const Key& key : measure_keys()) {
    const bool is_taken = !catalog.owners_of(key.name()).empty() ||
                          std::ranges::any_of(catalog.workloads, [&](const auto& workload) {
                            return find_key(workload->keys, key.name()) != nullptr;
                          });
    if (!yields_to_parameter(key) || !is_taken) flags.push_back(flag_for_key(key));
  }
  // Two workloads or plugins may give one name different types, and then the chosen one's counts.
  const std::vector<std::string> chosen = peek_flag(arguments, "algorithm");
  for (const bool only_chosen : {true, false}) {
    for (const auto& workload : catalog.workloads) {
      if (only_chosen && workload->is_built_in) continue;
      for (const Flag& flag : input_flags(*workload)) flags.push_back(flag);
    }
    for (const Plugin& plugin : catalog.plugins) {
      const bool is_chosen =
          !plugin.source.empty() || (!chosen.empty() && same_name(chosen.front(), plugin.name));
      if (only_chosen && !is_chosen) continue;
      for (const Flag& flag : own_flags_of(plugin.keys)) flags.push_back(flag);
    }
  }
  for (const Key& key : catalog.unbuilt_keys) flags.push_back(flag_for_key(key));
  for (const Flag& flag : added_flags()) flags.push_back(flag);
  if (catalog.has_unbuilt_plugins()) add_flags_of_unbuilt_plugins(flags, arguments);
  return flags;
}

// --data NAME=FILE and --env NAME=VALUE, unless the flag is a problem's or a plugin's own.
bool names_member(const ParsedFlags::Given& flag, const Catalog& catalog) {
  const auto has_it = [&](const auto& workload) {
    const Key* key = find_key(workload->keys, flag.name);
    return key && !key->is_added();
  };
  // A file's name may have an equals sign too.
  const std::size_t end = flag.value.find_first_of("=/.[");
  return (flag.name == data_key_name || flag.name == env_key_name) && end != std::string::npos &&
         flag.value[end] == '=' && catalog.owners_of(flag.name).empty() &&
         std::ranges::none_of(catalog.workloads, has_it);
}

// Solutions are found before the flags are read, and that fails with the wrong problem.
void refuse_misspelt_workload(const Arguments& arguments) {
  if (!peek_flag(arguments, "workload").empty()) return;
  for (const std::string& word : arguments) {
    if (word.starts_with("--") && near_name(word.substr(2, word.find('=') - 2), {"workload"}))
      throw UsageError(fmt::format("unknown flag {}; did you mean '--workload'?", in_quotes(word)));
  }
}

Layer overrides_from(const ParsedFlags& parsed, const std::vector<Flag>& own_flags,
                     const Catalog& catalog) {
  Layer overrides;
  for (const ParsedFlags::Given& flag : parsed.given) {
    if (flag.name == "set" || flag.name == "param" || flag.name == "define") {
      overrides.push_back(split_assignment(flag));
    } else if (names_member(flag, catalog)) {
      overrides.push_back(split_assignment({"set", flag.name + "." + flag.value}));
    } else if (!has_flag(own_flags, flag.name) && flag.name != "experiment" &&
               flag.name != "pluginPath" && flag.name != "defaults") {
      overrides.push_back(command_line_assignment(flag.name, flag.value, true));
    }
  }
  if (parsed.positional.size() > 1) {
    throw UsageError(fmt::format("one input file is expected, not both {} and {}",
                                 in_quotes(parsed.positional[0]), in_quotes(parsed.positional[1])));
  }
  for (const std::string& file : parsed.positional) {
    overrides.push_back(
        {Assignment::Scope::input, command_line_text("file"), command_line_text(file)});
  }
  return overrides;
}

// A bare name that is no file here may be one of the experiments that come with histofw.
std::optional<std::filesystem::path> experiment_file(const Arguments& arguments) {
  namespace fs = std::filesystem;
  std::optional<fs::path> given;
  for (const std::string& name : peek_flag(arguments, "experiment")) given = name;
  std::error_code unreadable;
  if (!given || given->has_parent_path()) return given;
  if (fs::exists(*given, unreadable) && !fs::is_directory(*given, unreadable)) return given;
  fs::path installed = shared_files() / "experiments" / *given;
  if (installed.extension() != ".yaml") installed += ".yaml";
  if (!fs::exists(installed, unreadable)) return given;
  print_prose("note: using " + printable(installed.string()));
  return installed;
}

// A key of a user's problem that a flag also has would be out of reach, or worse, misread.
void refuse_shadowed_keys(const Catalog& catalog) {
  std::vector<Flag> taken = run_command().flags;
  std::erase_if(taken, [](const Flag& flag) {
    const Key* key = find_key(measure_keys(), flag.name);
    return key && yields_to_parameter(*key);
  });
  for (const std::string& name : structure_keys())
    taken.push_back({name, Flag::Kind::value, "", ""});
  for (const char* name : {"generate", "devices", "gpus", "budget", "help", "version"})
    taken.push_back({name, Flag::Kind::value, "", ""});
  for (const auto& workload : catalog.workloads) {
    for (const Key& key : workload->keys) {
      if (workload->is_built_in || !workload->suite.empty() || is_added_name(key.name()) ||
          !has_flag(taken, key.name()))
        continue;
      throw UsageError(
          fmt::format("the problem {} has a key '{}', which is a name that histofw uses; rename it",
                      workload->name, key.name()));
    }
  }
}

// A plugin's source says which problem it solves, so that need not be named.
std::optional<std::string> workload_of_sources(const PluginNeeds& needs, const Catalog& catalog) {
  std::set<std::string> workloads;
  for (const Plugin& plugin : catalog.plugins) {
    if (!plugin.source.empty() && !plugin.defect) workloads.insert(plugin.workload);
  }
  const auto is_named = [](const PluginNeeds::Name& name) { return name.workload_node != nullptr; };
  if (workloads.size() != 1 || workloads.contains(default_workload) ||
      std::ranges::any_of(needs.names, is_named))
    return std::nullopt;
  return *workloads.begin();
}

// A wrong name makes other things look wrong too, so it is the fault to report.
void check_names(const PluginNeeds& needs, const Catalog& catalog) {
  for (const PluginNeeds::Name& name : needs.names) {
    const Workload* workload = first_given({name.workload_node, name.algorithm_node})->blame([&] {
      return &catalog.find_workload(name.workload);
    });
    name.algorithm_node->blame([&] { catalog.find(workload->name, name.algorithm); });
  }
}

}  // namespace

Assignment split_assignment(const ParsedFlags::Given& flag) {
  const std::size_t equals = flag.value.find('=');
  if (flag.name == "define") {
    return command_line_assignment(
        "defines." + flag.value.substr(0, equals),
        equals == std::string::npos ? "1" : flag.value.substr(equals + 1), false);
  }
  if (equals == std::string::npos || equals == 0) {
    throw UsageError(
        fmt::format("--{} takes NAME=VALUE, not {}", flag.name, in_quotes(flag.value)));
  }
  const bool is_parameter = flag.name == "param";
  return command_line_assignment((is_parameter ? "params." : "") + flag.value.substr(0, equals),
                                 flag.value.substr(equals + 1), is_parameter);
}

Flag plugin_path_flag() {
  return {"pluginPath", Flag::Kind::repeatable, "PATH", "Another plugin, or a folder of them"};
}

std::vector<Flag> compiler_flags() {
  return {{"define", Flag::Kind::repeatable, "NAME=VALUE",
           "For a source: a macro; VALUE may be a list"},
          {compiler_flags_name, Flag::Kind::value, "TEXT", compiler_flags_key().parameter.help}};
}

std::vector<Flag> added_flags() {
  return {{data_key_name, Flag::Kind::repeatable, "NAME=FILE",
           "Fill an input from a NumPy file; or only FILE.npz"},
          {threads_key_name, Flag::Kind::value, "N", threads_key().parameter.help},
          {env_key_name, Flag::Kind::repeatable, "NAME=VALUE",
           "An environment variable; VALUE may be a list"},
          {compiler_key_name, Flag::Kind::value, "NAME", compiler_key().parameter.help}};
}

std::vector<Flag> selection_flags() {
  return {
      {"experiment", Flag::Kind::value, "FILE", "A YAML file of cases, or a built-in one: quick"},
      {"set", Flag::Kind::repeatable, "KEY=VALUE",
       "Override a key; VALUE may be a list, as [1, 2]"},
      {"workload", Flag::Kind::value, "NAME",
       fmt::format("A problem, or its file (default {})", default_workload)},
      {"algorithm", Flag::Kind::value, "NAME",
       fmt::format("A name, or a .cu, .cpp or .py file (default {})", default_algorithm)},
      {"param", Flag::Kind::repeatable, "NAME=VALUE",
       "A plugin's parameter; the same as --NAME VALUE"},
      compiler_flags().front(),
      compiler_flags().back(),
      {"defaults", Flag::Kind::repeatable, "FILE",
       "Parameters' defaults, as histofw tune writes them"},
      plugin_path_flag(),
  };
}

Layer choices_in(const Arguments& arguments) {
  Layer choices;
  for (const char* name : {"workload", "algorithm", compiler_flags_name}) {
    const std::vector<std::string> values = peek_flag(arguments, name);
    if (!values.empty()) choices.push_back(command_line_assignment(name, values.back(), true));
  }
  for (const char* name : {"define", "set", "param"}) {
    for (const std::string& value : peek_flag(arguments, name))
      choices.push_back(split_assignment({name, value}));
  }
  return choices;
}

Arguments flags_that_name(const Case& one) {
  const auto written = [](const std::string& name, const std::filesystem::path& source) {
    return source.empty() ? name
                          : source.lexically_proximate(std::filesystem::current_path()).string();
  };
  Arguments words = {"--workload", written(one.workload->name, one.workload->source), "--algorithm",
                     written(one.plugin->name, one.plugin->source)};
  if (!one.workload->is_built_in && one.workload->source.empty())
    words.insert(words.end(), {"--pluginPath", one.workload->library});
  if (!one.plugin->is_built_in && one.plugin->source.empty())
    words.insert(words.end(), {"--pluginPath", one.plugin->path});
  return words;
}

Arguments flags_that_set(const Case& one, const std::string& parameter, const Value& value) {
  const std::string assignment = parameter + "=" + format_value(value);
  if (parameter == compiler_flags_name) return {"--" + assignment};
  const Key& key = *find_key(one.plugin->keys, parameter);
  if (key.use == Key::Use::variable) return {"--env", assignment.substr(assignment.find('.') + 1)};
  if (key.is_added()) return {"--" + parameter, format_value(value)};
  return {key.is_macro ? "--define" : "--param", assignment};
}

Flag flag_for_key(const Key& key) {
  const std::string accepted = key.accepted_values();
  const std::string default_value = format_value(key.parameter.default_value);
  std::vector<std::string> details;
  const Value& least = key.parameter.minimum;
  const bool has_bounds =
      least != Value(INT64_MIN) && least != Value(std::numeric_limits<double>::lowest());
  if (!accepted.empty() && !key.is_boolean() && has_bounds) details.push_back(accepted);
  if (!default_value.empty()) {
    details.push_back(fmt::format("default {}{}", default_value, key.is_duration ? "s" : ""));
  }
  const bool is_text = std::holds_alternative<std::string>(key.parameter.default_value);
  return {key.name(), key.is_boolean() ? Flag::Kind::boolean : Flag::Kind::value,
          key.is_boolean()  ? "[true|false]"
          : key.is_duration ? "TIME"
          : is_text         ? "TEXT"
                            : "N",
          printable(details.empty()
                        ? key.parameter.help
                        : fmt::format("{} ({})", key.parameter.help, fmt::join(details, "; ")))};
}

std::vector<Flag> own_flags_of(const std::vector<Key>& keys) {
  std::vector<Flag> flags;
  for (const Key& key : keys) {
    if (!key.is_added()) flags.push_back(flag_for_key(key));
  }
  return flags;
}

std::vector<Flag> input_flags(const Workload& workload) {
  std::vector<Flag> flags = own_flags_of(workload.keys);
  std::erase_if(flags, [](const Flag& flag) { return flag.name == "file"; });
  return flags;
}

ExperimentFile::ExperimentFile(const Arguments& arguments)
    : path(experiment_file(arguments)),
      document(read_document(path ? read_yaml_file(*path) : nullptr)) {}

CaseArguments::CaseArguments(const Arguments& arguments, const std::vector<Flag>& own_flags,
                             const ExperimentFile& read, bool runs_here) {
  const std::optional<std::filesystem::path>& file = read.path;
  Document document = read.document;
  const std::filesystem::path folder = file ? file->parent_path() : "";
  const auto compiler = std::make_shared<Compiler>(show_event);
  PluginNeeds needs;
  const auto discover = [&](bool named_only) {
    needs = plugin_needs(document, folder, choices_in(arguments), default_workload);
    for (const std::string& path : peek_flag(arguments, "pluginPath")) needs.paths.push_back(path);
    needs.named_only = named_only;
    needs.runs_here = runs_here;
    catalog = discover_plugins(needs, compiler);
  };
  const auto expand = [&] {
    refuse_shadowed_keys(catalog);
    flags = parse_flags(arguments, all_case_flags(own_flags, catalog, arguments));
    for (const std::string& defaults : flags.all("defaults"))
      apply_defaults(defaults, catalog, show_event);
    const Layer overrides = overrides_from(flags, own_flags, catalog);
    const std::vector<Key> variables = variable_keys(document, overrides);
    for (Plugin& plugin : catalog.plugins) add_keys(plugin, variables);
    experiment = expand_experiment(document, folder, overrides, catalog);
  };
  try {
    discover(true);
  } catch (const UsageError&) {
    refuse_misspelt_workload(arguments);
    throw;
  }
  if (const auto workload = workload_of_sources(needs, catalog)) {
    document.top.workload = command_line_text(*workload);
    discover(true);
  }
  print_warnings(catalog);
  try {
    expand();
  } catch (const UsageError&) {
    check_names(needs, catalog);
    // A key that was not understood may be another algorithm's, or another workload's.
    discover(false);
    expand();
  }
  complete_from_files(experiment.cases);
  if (file && experiment.name.empty()) experiment.name = *file == "-" ? "experiment" : file->stem();
  std::set<const Plugin*> seen;
  for (const Case& one : experiment.cases) {
    const auto note =
        seen.insert(one.plugin).second ? catalog.note_on_name(*one.plugin) : std::nullopt;
    if (note) print_prose("note: " + *note);
  }
  for (const std::string& note : experiment.notes) print_prose("note: " + note);
}

void CaseArguments::note_file_meant_for_flag() const {
  for (const std::string& file : flags.positional) {
    const std::string ending = lower_cased(std::filesystem::path(file).extension().string());
    if (!is_source_name(file) && ending != ".yaml" && ending != ".yml") continue;
    print_prose(fmt::format("note: {} is read as input data; to run it, write {} {}",
                            printable(file), is_source_name(file) ? "--algorithm" : "--experiment",
                            printable(shell_word(file))));
  }
}

void print_warnings(const Catalog& catalog) {
  for (const std::string& warning : catalog.warnings) print_prose("warning: " + warning);
}

std::optional<std::string> problem_beside(const std::string& algorithm) {
  if (!is_source_name(algorithm)) return std::nullopt;
  return problem_in(std::filesystem::path(algorithm).parent_path());
}

std::string command_line(const Arguments& arguments) { return "histofw" + shell_words(arguments); }

}  // namespace histofw
