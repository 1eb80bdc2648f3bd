#include "compiler/compiler.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <span>

#include "compiler/python_source.hpp"
#include "compiler/shipped.hpp"
#include "support/checksum.hpp"
#include "support/errors.hpp"
#include "support/file_format.hpp"
#include "support/installation.hpp"
#include "support/kept_process.hpp"
#include "support/system.hpp"
#include "support/temporary_folder.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

constexpr double compile_timeout_seconds = 300;

// A recipe with only what decides its toolchain.
Recipe kind_of(Recipe recipe) {
  recipe.source = std::string("any") + language_of(recipe).ending;
  recipe.defines.clear();
  recipe.flags.clear();
  return recipe;
}

const Toolchain& remembered(std::map<Recipe, Toolchain>& toolchains, const Recipe& recipe) {
  const Recipe kind = kind_of(recipe);
  if (!toolchains.contains(kind)) toolchains[kind] = toolchain_for(kind);
  return toolchains[kind];
}

std::string all_flags(const Recipe& recipe, const Toolchain& toolchain) {
  return fmt::format("{}", fmt::join(language_of(recipe).flags(recipe, toolchain), " "));
}

bool is_users_file(const fs::path& file, const Recipe& recipe, const Toolchain& toolchain) {
  const auto is_under = [&](const fs::path& folder) {
    return file.string().starts_with(folder.string() + "/");
  };
  if (recipe.is_shipped) {
    const fs::path root = recipe.source.parent_path().parent_path().parent_path();
    return is_under(root / "plugins") || is_under(root / "library") || file.extension() == ".a";
  }
  const fs::path tools = fs::path(toolchain.command.front()).parent_path().parent_path();
  return file == recipe.source || !(is_under("/usr") || is_under(installation_root() / "include") ||
                                    (!tools.empty() && is_under(tools)));
}

// What the rule leaves out: the libraries, and the places where a new header would hide another.
std::vector<fs::path> further_inputs(const Recipe& recipe, const Toolchain& toolchain,
                                     const std::vector<fs::path>& read) {
  std::vector<fs::path> files;
  std::vector<fs::path> header_folders = {recipe.source.parent_path()};
  Words flags = user_flags(recipe);
  if (recipe.is_shipped) flags.push_back(toolchain.path_flags.back());
  for (const std::string& flag : flags) {
    if (flag.starts_with('/')) files.emplace_back(flag);
    if (flag.starts_with('@')) files.push_back(fs::absolute(flag.substr(1)));
    if (flag.starts_with("-I")) header_folders.emplace_back(fs::absolute(flag.substr(2)));
    for (const std::string& library : flags) {
      if (!flag.starts_with("-L") || !library.starts_with("-l")) continue;
      files.push_back(fs::path(flag.substr(2)) / ("lib" + library.substr(2) + ".a"));
    }
  }
  // A quoted name is looked for beside the file that includes it first.
  std::set<fs::path> searched(header_folders.begin(), header_folders.end());
  for (const fs::path& header : read) {
    if (is_users_file(header, recipe, toolchain)) searched.insert(header.parent_path());
  }
  for (const fs::path& header : read) {
    for (const fs::path& found_in : header_folders) {
      const fs::path name = header.lexically_relative(found_in);
      if (name.empty() || name.string().starts_with("..")) continue;
      for (const fs::path& folder : searched) files.push_back(folder / name);
    }
  }
  return files;
}

bool has_text(const fs::path& file, const std::string& text) {
  return File::open_to_read(file).read_all(UINT64_MAX).find(text) != std::string::npos;
}

bool may_be_ready(const Recipe& recipe) { return recipe.is_shipped && recipe.compiler.empty(); }

// Why no compiler need be started.
std::optional<CompileFault> early_fault(const Recipe& recipe, const Toolchain& toolchain) {
  if (toolchain.command.empty())
    return CompileFault{CompileFault::Kind::no_compiler, toolchain.absence};
  std::string head(file_head_bytes, '\0');
  head.resize(std::ifstream(recipe.source).read(head.data(), std::ssize(head)).gcount());
  const auto fault = plain_text_fault(recipe.source.filename(), head);
  if (!fault) return std::nullopt;
  return CompileFault{CompileFault::Kind::error, *fault};
}

// `library` is empty if the compiler made none.
Compiled outcome_of(const Recipe& recipe, const Toolchain& toolchain, const std::string& output,
                    const fs::path& library) {
  Compiled made{
      overridden_define(output, recipe),
      library,
      {},
      {{"sourceCompiler", toolchain.version}, {"sourceFlags", all_flags(recipe, toolchain)}},
      recipe.is_shipped ? std::vector<KernelUsage>() : kernel_usage(output)};
  if (!made.fault && library.empty()) made.fault = first_fault(output, recipe);
  return made;
}

// Not in the cache, which may be deleted at any time. nvcc needs a name that is one plain word.
fs::path place_for_scratch() {
  std::error_code absent;
  const std::string usual = fs::temp_directory_path(absent);
  return shell_word(usual) == usual && usual.find(',') == std::string::npos ? usual : "/tmp";
}

}  // namespace

std::vector<Compiled> compile_confined(const std::vector<ConfinedRecipe>& jobs,
                                       double timeout_seconds, int at_once) {
  const auto place = [&](std::size_t job) {
    return Workplace{jobs[job].folder, std::to_string(job), true};
  };
  std::map<Recipe, Toolchain> toolchains;
  std::vector<Compiled> results(jobs.size());
  std::vector<std::size_t> started;
  std::vector<Words> commands;
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    const Recipe& recipe = jobs[job].recipe;
    if (recipe.is_python()) {
      results[job] = package_python(recipe, jobs[job].folder);
      continue;
    }
    results[job].fault = early_fault(recipe, remembered(toolchains, recipe));
    if (results[job].fault) continue;
    started.push_back(job);
    std::ranges::copy(command_for(recipe, remembered(toolchains, recipe), place(job)),
                      std::back_inserter(commands.emplace_back(jobs[job].launcher)));
  }
  const std::vector<ProgramResult> ran = run_programs(commands, timeout_seconds, at_once);
  for (std::size_t index = 0; index < ran.size(); ++index) {
    const std::size_t job = started[index];
    const fs::path library = place(job).file(".so");
    const bool is_made =
        ran[index].exit_code == 0 && fs::is_regular_file(fs::symlink_status(library));
    results[job] = outcome_of(jobs[job].recipe, remembered(toolchains, jobs[job].recipe),
                              ran[index].output, is_made ? library : fs::path());
    results[job].ran = ran[index];
    if (ran[index].exit_code) continue;
    results[job].fault = {CompileFault::Kind::timeout,
                          "the compiler was stopped after " + format_duration(timeout_seconds)};
  }
  return results;
}

const Toolchain& Compiler::toolchain(const Recipe& recipe) {
  return remembered(toolchains_, recipe);
}

std::string Compiler::key_of(const Recipe& recipe) {
  const Toolchain& tools = toolchain(recipe);
  return checksum_of_text(fmt::format("{}{}{}\n{}", tools.identity, tools.path_flags,
                                      all_flags(recipe, tools), wrapper_of(recipe)));
}

bool Compiler::take_ready(const Recipe& recipe, bool is_portable) {
  Recipe wanted = recipe;
  wanted.is_portable = is_portable;
  const auto ready =
      may_be_ready(recipe) ? find_ready(ready_library(wanted), cache_) : std::nullopt;
  if (ready) results_[recipe] = *ready;
  return ready.has_value();
}

// False if the recipe must be compiled.
bool Compiler::look_up(const Recipe& recipe) {
  const auto known = results_.find(recipe);
  if (known != results_.end() && (known->second.fault || is_intact(known->second.library)))
    return true;
  if (recipe.is_python()) {
    results_[recipe] = package_python(recipe, Cache::folder());
    if (results_[recipe].fault || recipe.defines.empty()) return true;
    note_unused_defines(recipe, {recipe.source});
    return true;
  }
  // Portable code for a card is the same code. For a CPU it lacks -march=native, so it serves only
  // where the compiler or the cache does not work.
  if (take_ready(recipe, false) || (recipe.is_cuda() && take_ready(recipe, true))) return true;
  try {
    if (const auto fault = early_fault(recipe, toolchain(recipe))) {
      if (!take_ready(recipe, true)) results_[recipe] = {fault};
      return true;
    }
    const auto entry = cache_.find(key_of(recipe));
    if (entry) adopt(recipe, *entry);
    return entry.has_value();
  } catch (const UsageError&) {
    if (take_ready(recipe, true)) return true;
    throw;
  }
}

void Compiler::compile(const std::vector<Recipe>& recipes) {
  std::vector<Recipe> missing;
  for (const Recipe& recipe : std::set(recipes.begin(), recipes.end())) {
    if (!look_up(recipe)) missing.push_back(recipe);
  }
  if (missing.empty()) return;
  event::Compiling progress{missing.front().source.filename(), 0, missing.size()};
  tell_(progress);
  build(missing, [&](const Recipe& recipe, CacheEntry& entry, bool is_reusable) {
    try {
      Cache::store(key_of(recipe), entry, is_reusable);
      adopt(recipe, entry);
    } catch (const UsageError&) {
      if (!take_ready(recipe, true)) throw;
    }
    ++progress.done;
    tell_(progress);
  });
  Cache::trim();
}

void Compiler::build(const std::vector<Recipe>& recipes,
                     const std::function<void(const Recipe&, CacheEntry&, bool)>& take) {
  // In batches, so that an interrupted run keeps most of its work.
  const std::size_t most = 4 * usable_cores();
  for (std::size_t first = 0; first < recipes.size(); first += most) {
    const auto batch = std::span(recipes).subspan(first, std::min(most, recipes.size() - first));
    const TemporaryFolder scratch(place_for_scratch());
    const fs::file_time_type start = fs::last_write_time(scratch.path());
    std::vector<Workplace> places;
    std::vector<Words> commands;
    for (const Recipe& recipe : batch) {
      places.push_back({scratch.path() / std::to_string(places.size()), "wrapper"});
      fs::create_directory(places.back().folder);
      commands.push_back(command_for(recipe, toolchain(recipe), places.back()));
    }
    const std::vector<ProgramResult> ran =
        run_programs(commands, compile_timeout_seconds, usable_cores());
    for (std::size_t at = 0; at < ran.size(); ++at) {
      CacheEntry entry{{}, ran[at].output, ran[at].exit_code == 0 ? places[at].file(".so") : ""};
      if (!is_intact(entry.library)) entry.library.clear();
      if (!ran[at].exit_code)
        entry.output = "it was stopped after " + format_duration(compile_timeout_seconds);
      const bool is_reusable = collect_inputs(batch[at], places[at], start, entry);
      take(batch[at], entry, is_reusable);
    }
  }
}

// Says whether the entry may serve again while those inputs stay the same.
bool Compiler::collect_inputs(const Recipe& recipe, const Workplace& place,
                              fs::file_time_type start, CacheEntry& entry) {
  const fs::path rule = place.file(".d");
  std::vector<fs::path> read = fs::exists(rule)
                                   ? files_of_rule(File::open_to_read(rule).read_all(UINT64_MAX))
                                   : std::vector<fs::path>();
  for (fs::path& file : read) file = fs::absolute(file);
  std::erase_if(read, [&](const fs::path& file) {
    return file.parent_path() == place.folder || !fs::exists(file);
  });
  // Any other failure may be the machine's, such as a missing library.
  bool is_reusable = std::ranges::count(read, recipe.source) > 0 &&
                     std::ranges::none_of(user_flags(recipe), is_source_name) &&
                     (!entry.library.empty() || first_fault(entry.output, recipe).kind ==
                                                    CompileFault::Kind::static_assertion);
  read.push_back(recipe.source);
  const Toolchain& tools = toolchain(recipe);
  for (const auto& files : {read, further_inputs(recipe, tools, read)}) {
    for (const fs::path& file : files) {
      const std::string& checksum = entry.inputs[file] = cache_.checksum_of(file);
      if (checksum.empty() || !is_users_file(file, recipe, tools)) continue;
      // No rule names a header that __has_include did not find.
      if (has_text(file, file == recipe.source ? "__has_include" : "__has_include(\""))
        is_reusable = false;
      // A file that was saved meanwhile may not be what the compiler read.
      is_reusable = is_reusable && checksum_of_file(file) == checksum &&
                    (fs::last_write_time(file) <= start ||
                     fs::last_write_time(file) > fs::file_time_type::clock::now());
    }
  }
  return is_reusable;
}

Compiled Compiler::result_from(const Recipe& recipe, const CacheEntry& entry) {
  const Toolchain& tools = toolchain(recipe);
  std::vector<fs::path> own_files;
  std::multiset<std::string> checksums;
  for (const auto& [file, checksum] : entry.inputs) {
    if (checksum.empty() || !is_users_file(file, recipe, tools)) continue;
    own_files.push_back(file);
    checksums.insert(checksum);
  }
  Compiled made = outcome_of(recipe, tools, entry.output, entry.library);
  made.checksum = checksum_of_text(fmt::format("{}", fmt::join(checksums, "")));
  if (!made.fault) note_unused_defines(recipe, own_files);
  return made;
}

void Compiler::note_unused_defines(const Recipe& recipe, const std::vector<fs::path>& own_files) {
  for (const auto& define : recipe.defines) {
    const auto names_it = [&](const fs::path& file) {
      return (recipe.is_python() ? sets_constant : has_text)(file, define.first);
    };
    if (!examined_macros_.emplace(recipe.source, define.first).second ||
        std::ranges::any_of(own_files, names_it))
      continue;
    tell_(event::Note{fmt::format(
        "{} {} {}", printable(recipe.source.filename().string()),
        recipe.is_python() ? "has no top-level constant for --define" : "does not use the macro",
        define.first)});
  }
}

void Compiler::adopt(const Recipe& recipe, const CacheEntry& entry) {
  Compiled made = result_from(recipe, entry);
  if (made.fault && take_ready(recipe, true)) return;
  const fs::path earlier = results_[recipe].library;
  if (!made.fault && !earlier.empty() && earlier != made.library) {
    // Others still know it by the name that it had before it was lost.
    copy_library(std::exchange(made.library, earlier), earlier);
  } else if (!made.fault && may_be_ready(recipe) && is_build_folder() &&
             access(built_in_plugins().c_str(), W_OK) == 0 &&
             !(recipe.is_cuda() && recipe.architecture.empty())) {
    keep_ready(recipe, made, entry);
  }
  results_[recipe] = std::move(made);
}

const Compiled& Compiler::result_of(const Recipe& recipe) {
  compile({recipe});
  const Compiled& result = results_.at(recipe);
  std::error_code gone;
  // So that no trim takes it now.
  if (!recipe.is_shipped)
    fs::last_write_time(result.library, fs::file_time_type::clock::now(), gone);
  return result;
}

const Compiled* Compiler::result_with(const fs::path& library) {
  for (const auto& [recipe, result] : results_) {
    if (result.library.native() == library.native()) return &result_of(recipe);
  }
  return nullptr;
}

std::optional<Compiled> Compiler::at_hand(const fs::path& source) {
  std::error_code absent;
  const fs::path folder = built_in_plugins() / source.parent_path().filename();
  for (const fs::path& library : fs::directory_iterator(folder, absent)) {
    if (library.extension() != ".so" || library.stem().stem() != source.stem()) continue;
    if (auto ready = find_ready(library, cache_)) return ready;
  }
  return std::nullopt;
}

void Compiler::prebuild(const std::vector<fs::path>& sources, const std::string& architectures,
                        const std::string& more_flags) {
  std::vector<Recipe> recipes;
  for (const fs::path& source : sources) {
    Recipe recipe = shipped_recipe(fs::canonical(source));
    recipe.flags += " " + more_flags;
    if (!recipe.is_cuda() && !recipe.is_problem) recipes.push_back(recipe);
    recipe.is_portable = true;
    if (recipe.is_cuda()) recipe.architecture = architectures;
    if (const auto fault = early_fault(recipe, toolchain(recipe))) throw UsageError(fault->message);
    recipes.push_back(recipe);
  }
  build(recipes, [&](Recipe recipe, const CacheEntry& entry, bool) {
    if (entry.library.empty()) throw UsageError(entry.output);
    recipe.flags = shipped_recipe(recipe.source).flags;
    Compiled made = result_from(recipe, entry);
    keep_ready(recipe, made, entry);
  });
}

}  // namespace histofw
