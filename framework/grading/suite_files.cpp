#include "grading/suite_files.hpp"

#include <fmt/format.h>

#include <cstring>
#include <regex>
#include <set>

#include "compiler/python_source.hpp"
#include "experiment/needs.hpp"
#include "support/checksum.hpp"
#include "support/errors.hpp"
#include "support/file.hpp"
#include "support/text.hpp"

namespace histofw {
namespace {

namespace fs = std::filesystem;

std::string start_of(const fs::path& file) { return File::open_to_read(file).head(4 << 20); }

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::vector<fs::path> entries;
  for (const fs::path& entry : fs::directory_iterator(folder)) {
    if (!is_litter(entry) && entry.filename() != "__pycache__") entries.push_back(entry);
  }
  std::ranges::sort(entries, [](const fs::path& left, const fs::path& right) {
    return strverscmp(left.c_str(), right.c_str()) < 0;
  });
  return entries;
}

bool states_problem(const fs::path& file) {
  if (!is_source_name(file) || !fs::is_regular_file(file)) return false;
  const std::string text = start_of(file);
  const auto has = [&](const char* part) { return text.find(part) != std::string::npos; };
  if (!is_python_name(file)) return has("HISTOFW_PROBLEM");
  return (has("def inputs(") && has("reference")) ||
         (has("def get_inputs(") && has("class Model(") && !has("class ModelNew"));
}

void add_problems(const fs::path& place, const fs::path& name,
                  std::vector<SuiteProblem>& problems) {
  if (!fs::is_directory(place)) {
    if (states_problem(place))
      problems.push_back(
          {(name.empty() ? place.filename() : fs::path(name)).replace_extension(), place});
  } else if (const auto file = problem_in(place)) {
    problems.push_back({name.empty() ? place.filename() : name, *file});
  } else if (std::distance(name.begin(), name.end()) < 8) {
    for (const fs::path& entry : entries_of(place))
      add_problems(entry, name / entry.filename(), problems);
  }
}

void add_sources(const fs::path& folder, int depth, std::vector<fs::path>& sources) {
  for (const fs::path& entry : entries_of(folder)) {
    if (fs::is_directory(entry) && depth < 8) add_sources(entry, depth + 1, sources);
    if (fs::is_regular_file(entry) && is_source_name(entry)) sources.push_back(entry);
  }
}

// How well a solution's path names a problem. A greater one is better.
struct Likeness {
  enum class Kind { none, folder, file };
  Kind kind = Kind::none;
  std::size_t letters = 0;
  std::ptrdiff_t folders = 0;  // of the problem's, that the solution's path has too
  auto operator<=>(const Likeness&) const = default;
};

bool begins_with_name(const std::string& text, const std::string& name) {
  return text.starts_with(name) &&
         (text.size() == name.size() || std::strchr("_-. (", text[name.size()]));
}

Likeness likeness_of(const fs::path& solution, const SuiteProblem& problem) {
  // KernelBench's scripts name a generated file by numbers alone.
  static const std::regex generated(R"(level_(\d+)_problem_(\d+)_sample_\d+.*)");
  const fs::path own = lower_cased(problem.name);
  const std::string name = own.filename();
  const std::string stem = solution.stem();
  Likeness found{Likeness::Kind::none, name.size()};
  std::smatch numbers;
  if (stem.starts_with("level_") && std::regex_match(stem, numbers, generated)) {
    const std::string level = lower_cased(problem.file.parent_path().filename().string());
    const bool is_other_level = level.starts_with("level") && level != "level" + numbers.str(1);
    return !is_other_level && name.starts_with(numbers.str(2) + "_")
               ? Likeness{Likeness::Kind::file}
               : Likeness();
  }
  if (std::ranges::count(solution.parent_path(), fs::path(name)) > 0)
    found.kind = Likeness::Kind::folder;
  if (begins_with_name(stem, name)) found.kind = Likeness::Kind::file;
  for (const fs::path& folder : own.parent_path())
    found.folders += std::ranges::count(solution, folder);
  return found.kind == Likeness::Kind::none ? Likeness() : found;
}

Submission attempt_of(const fs::path& source, const std::string& name,
                      const SuiteProblem& problem) {
  Submission attempt{checksum_of_text(problem.name + '\n' + name), name, ""};
  std::set<fs::path> helpers;
  if (is_python_name(source)) {
    helpers = PythonTraits(source).files;
  } else {
    for (const fs::path& beside : fs::directory_iterator(source.parent_path())) {
      const fs::path ending = beside.extension();
      if (ending == ".h" || ending == ".hpp" || ending == ".cuh") helpers.insert(beside);
    }
  }
  helpers.erase(source);
  attempt.parts.push_back({fs::canonical(source), source.filename()});
  for (const fs::path& helper : helpers)
    attempt.parts.push_back({fs::weakly_canonical(helper), helper.filename()});
  return attempt;
}

}  // namespace

std::vector<SuiteProblem> find_problems(const fs::path& place) {
  if (!fs::exists(place)) throw UsageError(in_quotes(place.string()) + " does not exist");
  std::vector<SuiteProblem> problems;
  add_problems(fs::canonical(place), {}, problems);
  if (problems.empty()) {
    throw UsageError(fmt::format(
        "{} has no problem; the folder of problems goes first, and that of solutions second",
        in_quotes(place.string())));
  }
  return problems;
}

std::vector<std::string> match_solutions(const fs::path& folder,
                                         std::vector<SuiteProblem>& problems) {
  if (!fs::is_directory(folder))
    throw UsageError(in_quotes(folder.string()) + " is no folder of solutions");
  const fs::path root = fs::canonical(folder);
  std::vector<fs::path> sources;
  add_sources(root, 0, sources);
  std::vector<std::string> strays;
  std::set<fs::path> unused;
  for (const fs::path& source : sources) {
    if (std::ranges::count(problems, source, &SuiteProblem::file) > 0) continue;
    const std::string name = source.lexically_relative(root);
    const fs::path lowered = lower_cased((root.filename() / name).string());
    std::vector<Likeness> all;
    all.reserve(problems.size());
    for (const SuiteProblem& problem : problems) all.push_back(likeness_of(lowered, problem));
    const auto best = std::ranges::max_element(all);
    // One with a problem's name is an attempt even if it is empty. Any other may be a helper.
    if (best->kind != Likeness::Kind::file && !has_entry_point(source, start_of(source))) {
      if (best->kind == Likeness::Kind::folder && is_python_name(source))
        unused.insert(fs::weakly_canonical(source));
      continue;
    }
    if (best->kind == Likeness::Kind::none || std::ranges::count(all, *best) > 1) {
      strays.push_back(name);
    } else {
      SuiteProblem& problem = problems[best - all.begin()];
      problem.attempts.push_back(attempt_of(source, name, problem));
    }
  }
  for (const SuiteProblem& problem : problems) {
    for (const Submission& attempt : problem.attempts) {
      for (const auto& [file, name] : attempt.parts) unused.erase(file);
    }
  }
  for (const fs::path& source : unused) strays.push_back(source.lexically_relative(root));
  return strays;
}

}  // namespace histofw
