#include "experiment/stray_keys.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "experiment/case.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

bool is_for_compiler(const Assignment& assignment) {
  return assignment.scope == Assignment::Scope::defines ||
         same_name(assignment.name(), compiler_flags_name);
}

// Empty if the name is no workload's input key.
std::string explain_input_key(const std::string& name, const std::vector<Subject>& subjects,
                              const Catalog& catalog) {
  for (const Subject& subject : subjects) {
    const Key* key = find_key(subject.workload->keys, name);
    if (!key || key->source == Key::Source::any) continue;
    return fmt::format("{} applies only to {}", key->name(),
                       key->source == Key::Source::file ? "an input file" : "a generated input");
  }
  for (const auto& workload : catalog.workloads) {
    if (const Key* key = find_key(workload->keys, name))
      return fmt::format(
          "{0} is an input key of the problem {1}, and not of {2}; histofw list {2} shows the keys "
          "of that one",
          key->name(), workload->name,
          subjects.front().workload->source.empty()
              ? subjects.front().workload->name
              : subjects.front().workload->source.filename().string());
  }
  return {};
}

std::string why_no_data(const std::string& name, const Workload& workload) {
  if (needs_named_input(workload)) {
    return workload.array_of_file.empty()
               ? workload.name + " reads a format of its own; name its file without --data"
               : fmt::format("the only input of {} is {}", workload.name, workload.array_of_file);
  }
  std::vector<std::string> inputs;
  for (const Key& key : workload.keys) {
    if (key.use == Key::Use::data && key.name() != data_key_name)
      inputs.push_back(key.name().substr(key.name().find('.') + 1));
  }
  const std::string input = name.substr(name.find('.') + 1);
  return fmt::format("{} has no input {}{}", workload.name, in_quotes(input),
                     suggestion(input, inputs));
}

std::string why_stray(const Assignment& stray, const std::vector<Subject>& subjects,
                      const Catalog& catalog) {
  using Scope = Assignment::Scope;
  const std::string& name = stray.name();
  if (is_for_compiler(stray))
    return name + " is for a solution that is given as a source file, but none is";
  if (same_name(name, "file") && std::ranges::none_of(subjects, [](const Subject& one) {
        return needs_named_input(*one.workload);
      }))
    return is_source_name(stray.value->text) ? "a source to run goes after --algorithm"
                                             : "this problem reads no input file; --data fills "
                                               "its inputs from NumPy's files";
  if (is_in_family(name, data_key_name) && stray.may_be(Scope::input))
    return why_no_data(name, *subjects.front().workload);
  if (same_name(name, env_key_name)) return "env takes NAME=VALUE, or in a file {NAME: VALUE}";
  if (same_name(name, compiler_key_name) && stray.may_be(Scope::params))
    return "compiler is for a .cpp source that runs on the CPU, and here is none";
  if (std::string cause = explain_input_key(name, subjects, catalog);
      !cause.empty() && stray.may_be(Scope::input))
    return cause;
  if (const auto owners = catalog.owners_of(name); !owners.empty() && stray.may_be(Scope::params))
    return fmt::format("no solution here has the parameter {}; it belongs to {}", in_quotes(name),
                       fmt::join(owners, ", "));
  if (same_name(name, threads_key_name) && stray.may_be(Scope::params))
    return "threads is for a solution that runs on the CPU, and here is none";
  if (same_name(name, "chart"))
    return "chart goes at the top level of an experiment, or to histofw report, and takes keys "
           "such as {x: size, value: throughput}";
  std::set<std::string> names;
  const auto add = [&](Scope scope, const std::vector<std::string>& more) {
    if (stray.may_be(scope)) names.insert(more.begin(), more.end());
  };
  add(Scope::any, structure_keys());
  add(Scope::measure, key_names(measure_keys()));
  for (const Subject& subject : subjects) {
    add(Scope::input, key_names(subject.workload->keys));
    add(Scope::params, key_names(subject.plugin->keys));
  }
  if (std::ranges::any_of(names, [&](const std::string& known) { return same_name(known, name); }))
    return in_quotes(name) + " cannot be set here";
  return "unknown key " + in_quotes(name) + suggestion(name, {names.begin(), names.end()});
}

// The keys, and the names under zip and exclude, that mean something to some case.
std::set<const Node*> understood_names(const Document& document,
                                       const std::vector<Subject>& subjects) {
  std::set<const Node*> understood;
  std::set<std::tuple<const Block*, const Workload*, const Plugin*>> exclusions_seen;
  for (const Subject& subject : subjects) {
    std::set<const Key*> bound;
    for (const Subject::Binding& binding : subject.bindings) {
      understood.insert(binding.assignment->key.get());
      bound.insert(binding.target.key);
    }
    for (const Assignment* assignment : subject.excused) understood.insert(assignment->key.get());
    const auto key_named = [&](const std::string& name) {
      return subject.resolve(name, Assignment::Scope::any).key;
    };
    for (const Block* block : {&document.top, subject.block}) {
      for (const auto& names : block->zips) {
        for (const NodePtr& name : names) {
          if (bound.contains(key_named(name->as_text("zip"))) || subject.plugin->defect)
            understood.insert(name.get());
        }
      }
      if (!exclusions_seen.emplace(block, subject.workload, subject.plugin).second) continue;
      for (const NodePtr& pattern : block->exclusions) {
        for (const auto& [name, value] : pattern->as_map("exclude")) {
          if (subject.plugin->defect || key_named(name->text) || same_name(name->text, "algorithm"))
            understood.insert(name.get());
        }
      }
    }
  }
  return understood;
}

}  // namespace

std::vector<std::string> check_stray_keys(const Document& document, const Layer& overrides,
                                          const std::vector<Subject>& subjects,
                                          bool algorithms_are_overridden, const Catalog& catalog) {
  const std::set<const Node*> understood = understood_names(document, subjects);
  const auto check = [&](const Assignment& one) {
    const bool is_excused =
        algorithms_are_overridden &&
        (is_for_compiler(one) || !catalog.owners_of(one.name()).empty() ||
         same_name(one.name(), threads_key_name) || same_name(one.name(), compiler_key_name));
    if (!understood.contains(one.key.get()) && !is_excused)
      one.key->fail(why_stray(one, subjects, catalog));
  };
  const auto check_block = [&](const Block& block) {
    std::ranges::for_each(block.assignments, check);
    for (const Layer& input : block.inputs) std::ranges::for_each(input, check);
    for (const NodePtr& pattern : block.exclusions) {
      for (const auto& [key, value] : pattern->entries) {
        check({Assignment::Scope::any, key, value});
        if (!same_name(key->text, "algorithm")) continue;
        for (const NodePtr& name : one_or_many(value, "algorithm")) {
          if (std::ranges::none_of(catalog.plugins, [&](const Plugin& one) {
                return same_name(one.name, name->text);
              }))
            name->fail("exclude names the unknown solution " + in_quotes(name->text));
        }
      }
    }
    for (const auto& names : block.zips) {
      for (const NodePtr& name : names) {
        if (!understood.contains(name.get()) && !algorithms_are_overridden)
          name->fail(
              fmt::format("zip names {}, which is given no values here", in_quotes(name->text)));
      }
    }
  };
  check_block(document.top);
  std::ranges::for_each(document.cases, check_block);

  const bool has_unknown_keys =
      catalog.has_unbuilt_plugins() || std::ranges::any_of(subjects, [](const Subject& one) {
        return one.plugin->defect.has_value();
      });
  std::vector<std::string> notes;
  for (const Assignment& one : overrides) {
    if (understood.contains(one.key.get())) continue;
    const std::vector<std::string> owners = catalog.owners_of(one.name());
    const bool may_be_parameter =
        !owners.empty() ||
        (has_unknown_keys && explain_input_key(one.name(), subjects, catalog).empty() &&
         !is_in_family(one.name(), data_key_name) && !is_in_family(one.name(), env_key_name));
    if (!one.is_flag || is_for_compiler(one) || !may_be_parameter)
      one.key->fail(why_stray(one, subjects, catalog));
    notes.push_back(
        fmt::format("--{} is ignored: {}{}", printable(one.name()),
                    owners.empty() ? "no plugin that is built has it" : "it is a parameter of ",
                    fmt::join(owners, ", ")));
  }
  return notes;
}

}  // namespace histofw
