#include "runner/resolution.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "compiler/python_source.hpp"
#include "compiler/shipped.hpp"
#include "runner/label.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

// With no GPU a user's source is still compiled, for its errors and its registers.
bool gets_compiled(const Case& one, Hardware& hardware) {
  const Plugin& plugin = *one.plugin;
  return !plugin.defect && (!plugin.source.empty() ||
                            (plugin.is_built_in && !hardware.lack_of(device_ids(one.params))));
}

// A plugin that names no placement is for the GPU, which the author of a .cpp file may not expect.
std::string advice_on_placement(const Plugin& plugin) {
  if (plugin.is_built_in || plugin.is_solution || plugin.source.empty() ||
      Recipe{plugin.source}.is_cuda())
    return {};
  return ". If this plugin runs on the CPU, add .placement = histofw::Placement::cpu to its "
         "HISTOFW_PLUGIN";
}

}  // namespace

Placement placement_of(const std::filesystem::path& solution, const std::filesystem::path& problem,
                       Hardware& hardware) {
  if (!Recipe{solution}.is_python())
    return Recipe{solution}.is_cuda() ? Placement::gpu : Placement::cpu;
  std::string arrays = PythonTraits(solution).arrays;
  if (arrays.empty() && Recipe{problem}.is_python()) arrays = PythonTraits(problem).arrays;
  return arrays == "cupy" || (arrays == "torch" && !hardware.lack_of({0})) ? Placement::gpu
                                                                           : Placement::cpu;
}

Recipe recipe_of(const Plugin& plugin, const Settings& params, Hardware& hardware) {
  Recipe recipe = plugin.is_built_in ? shipped_recipe(plugin.path) : Recipe{plugin.source};
  recipe.entry = plugin.entry;
  for (const Key& key : plugin.keys) {
    const auto value = params.find(key.name());
    if (value == params.end() || !key.is_compiled()) continue;
    if (key.is_macro) recipe.defines.insert(*value);
    if (!key.is_macro)
      (key.is_added() ? recipe.compiler : recipe.flags) = format_value(value->second);
  }
  if (!recipe.is_cuda()) return recipe;
  const std::vector<int> devices = device_ids(params);
  const int device = devices.empty() ? 0 : devices.front();
  if (!hardware.lack_of({device}))
    recipe.architecture = hardware.gpus().cards.at(device).architecture;
  return recipe;
}

Plugin::Defect defect_of(const CompileFault& fault, const Workload* workload) {
  using Kind = CompileFault::Kind;
  if (fault.kind == Kind::undefined_symbol) {
    return {Status::error,
            fmt::format("{}: {} is declared and used, but never defined. Check the spelling and "
                        "the parameters of its definition, or name its library in compilerFlags.",
                        fault.message, fault.symbol.substr(0, fault.symbol.find('(')))};
  }
  if (fault.kind != Kind::no_solve) {
    return {fault.kind == Kind::error ? Status::error : Status::skipped, fault.message};
  }
  const std::string wanted = workload ? wanted_solve(*workload) : "";
  return {Status::error, wanted.empty()
                             ? "the source has neither HISTOFW_PLUGIN nor a function solve"
                             : "no function solve was found. Define exactly one, outside any "
                               "namespace and not as a template.\nDeclare it as\n  " +
                                   wanted};
}

std::optional<Plugin::Defect> defect_of(const Compiled& compiled, const Workload& workload) {
  const auto is_solve = [](const KernelUsage& kernel) {
    return kernel.name == "solve" || kernel.name.starts_with("solve(");
  };
  if (workload.takes_solve() && std::ranges::any_of(compiled.kernels, is_solve)) {
    return Plugin::Defect{Status::error,
                          "solve must be a host function that launches kernels, so not __global__"};
  }
  return compiled.fault ? std::optional(defect_of(*compiled.fault, &workload)) : std::nullopt;
}

Resolution resolve(const Case& one, Hardware& hardware) {
  const Plugin& plugin = *one.plugin;
  if (plugin.defect) return {plugin.defect};
  Resolution result;
  if (plugin.compiler) plugin.compiler->result_with(one.workload->library);
  if (gets_compiled(one, hardware)) {
    result.compiled = &plugin.compiler->result_of(recipe_of(plugin, one.params, hardware));
    result.library = result.compiled->library;
    result.obstacle = defect_of(*result.compiled, *one.workload);
  } else if (!plugin.is_built_in) {
    result.library = std::filesystem::absolute(plugin.path);
  }
  if (!result.obstacle && !result.library.empty()) {
    if (const auto fault = signature_fault(result.library, *one.workload, Strictness::lenient))
      result.obstacle = {Status::error, *fault};
  }
  if (result.obstacle) return result;
  if (const auto lack = hardware.lack_of(device_ids(one.params))) {
    result.obstacle = {Status::skipped, *lack + advice_on_placement(plugin)};
    result.lacks_only_a_gpu = true;
  }
  return result;
}

const Compiled* gpu_reference_for(const Case& one, Hardware& hardware) {
  const Workload& workload = *one.workload;
  const std::vector<int> devices = device_ids(one.params);
  if (workload.gpu_reference.empty() || devices.empty() || !one.plugin->compiler) return nullptr;
  const auto fault = [&](const std::string& cause) {
    return UsageError(fmt::format("the problem {} cannot use its GPU reference {}: {}",
                                  workload.name, in_quotes(workload.gpu_reference), cause));
  };
  const std::filesystem::path& beside =
      workload.source.empty() ? workload.library : workload.source;
  Recipe recipe =
      workload.is_built_in
          ? shipped_recipe(shipped_root() / "plugins" / workload.name / workload.gpu_reference)
          : Recipe{(beside.parent_path() / workload.gpu_reference).lexically_normal(),
                   {},
                   workload.gpu_reference_flags};
  if (!recipe.is_cuda()) throw fault("it must be a .cu file");
  if (!is_regular_file(recipe.source)) throw fault("there is no such file beside the problem");
  recipe.architecture = hardware.gpus().cards.at(devices.front()).architecture;
  const Compiled& compiled = one.plugin->compiler->result_of(recipe);
  if (const auto defect = defect_of(compiled, workload)) {
    if (defect->status == Status::skipped) return nullptr;
    throw fault(defect->message);
  }
  if (const auto mismatch = signature_fault(compiled.library, workload, Strictness::exact))
    throw fault(*mismatch);
  return &compiled;
}

void compile_ahead(const std::vector<const Case*>& cases, Hardware& hardware) {
  std::map<Compiler*, std::vector<Recipe>> recipes;
  for (const Case* one : cases) {
    if (!gets_compiled(*one, hardware)) continue;
    recipes[one->plugin->compiler.get()].push_back(recipe_of(*one->plugin, one->params, hardware));
  }
  for (const auto& [compiler, some] : recipes) compiler->compile(some);
}

}  // namespace histofw
