#include "runner/label.hpp"

#include <histofw/detail/label.hpp>
#include <histofw/detail/solution.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "support/text.hpp"

namespace histofw {
namespace {

// The text of `.name = "..."` in a declaration, if it is written that plainly.
std::string declared_name(std::string declaration) {
  std::erase(declaration, ' ');
  constexpr std::string_view start = "{.name=\"";
  const std::size_t end = declaration.find('"', start.size());
  if (!declaration.starts_with(start) || end == std::string::npos) return {};
  return declaration.substr(start.size(), end - start.size());
}

}  // namespace

Label read_label(const std::filesystem::path& library) {
  const std::string bytes = File::open_to_read(library).read_all(std::uint64_t{2} << 30);
  Label label;
  const auto read_after = [&](std::string_view mark, std::initializer_list<std::string*> fields) {
    const std::size_t start = bytes.find(std::string(mark) + '\n');
    if (start == std::string::npos) return false;
    std::istringstream lines(&bytes[start + mark.size() + 1]);
    for (std::string* field : fields) std::getline(lines, *field);
    return true;
  };
  std::string word;
  std::string summary;
  if (read_after(detail::label_mark, {&label.layout, &label.workload, &word})) {
    label.kind = word == "problem" ? Label::Kind::problem : Label::Kind::plugin;
    label.name = declared_name(word);
  } else if (Calling& calling = label.calling;
             read_after(detail::solution_mark, {&word, &summary, &calling.solve, &calling.setup,
                                                &calling.teardown, &calling.prepare})) {
    label.kind = Label::Kind::solution;
    calling.is_gpu = word == "gpu";
  }
  return label;
}

std::optional<std::string> signature_fault(const std::filesystem::path& library,
                                           const WorkloadInfo& workload, Strictness strictness) {
  if (is_python_library(library) && !workload.takes_solve()) {
    return fmt::format("the problem {} takes a plugin class in C++ or CUDA, and no Python",
                       workload.name);
  }
  if (is_python_library(library) || !workload.takes_solve()) return std::nullopt;
  const Label solution = read_label(library);
  if (solution.kind != Label::Kind::solution) {
    return fmt::format("the problem {} takes no plugin, but a plain function:\n  {}", workload.name,
                       wanted_solve(workload));
  }
  return workload.is_python ? std::nullopt
                            : call_fault(solution.calling, workload.solve_parameters, strictness);
}

std::string wanted_solve(const WorkloadInfo& workload) {
  return workload.is_python ? "void solve(the inputs, the outputs, the keys)"
                            : solve_declaration(workload.solve_parameters);
}

}  // namespace histofw
