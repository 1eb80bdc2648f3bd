// A judge or a worker that runs inside Python calls the adapter in framework/python through this.
#pragma once

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <string>

#include "problem/array_plan.hpp"
#include "results/record.hpp"

namespace histofw {

struct PythonAdapter {
  const char* (*answer)(const char* request) = nullptr;  // both are JSON
  // Calls the solution. It is apart from the others because it is timed. Not 0 for a failure.
  int (*run)() = nullptr;
};

// All null in a process that is not Python.
PythonAdapter& python_adapter();

// What the user's Python code has done wrong, or why it cannot run here.
class PythonFault : public std::runtime_error {
 public:
  PythonFault(Status its_status, const std::string& message)
      : std::runtime_error(message), status(its_status) {}
  Status status;
};

// Calls the adapter's method of this name. Throws PythonFault.
nlohmann::json ask_python(const std::string& method,
                          const nlohmann::json& arguments = nlohmann::json::object());

// The adapter knows a number by its type code, as in "f4".
std::string type_code_of(const detail::Field& field);

}  // namespace histofw
