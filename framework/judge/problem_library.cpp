#include "judge/problem_library.hpp"

#include <map>
#include <set>

#include "judge/python_problem.hpp"
#include "problem/array_workload.hpp"
#include "support/text.hpp"
#include "worker/plugin_library.hpp"

namespace histofw {

const LoadableWorkload& load_workload(const std::filesystem::path& path) {
  static std::map<std::filesystem::path, std::unique_ptr<LoadableWorkload>> made;
  if (made.contains(path)) return *made[path];
  if (is_python_library(path)) return *made.emplace(path, make_python_workload(path)).first->second;
  if (const void* own = call_entry_point(path, "histofw_workload"))
    return *static_cast<const LoadableWorkload*>(own);

  const auto* problem =
      static_cast<const detail::ProblemEntry*>(call_entry_point(path, "histofw_problem"));
  if (problem == nullptr) throw std::runtime_error("it states no problem with HISTOFW_PROBLEM");
  check_version(problem->abi_version, detail::problem_abi_version);
  check_name(problem->name, "problem");
  std::unique_ptr<LoadableWorkload> workload = make_array_workload(*problem);
  std::set<std::string> names;
  for (const Key& key : workload->keys) {
    if (!key.is_added()) check_key(key.parameter, "key", names);
  }
  return *(made[path] = std::move(workload));
}

}  // namespace histofw
