#include "worker/python_adapter.hpp"

#include "results/record_json.hpp"
#include "worker/plugin_library.hpp"

namespace histofw {

PythonAdapter& python_adapter() {
  static PythonAdapter adapter;
  return adapter;
}

nlohmann::json ask_python(const std::string& method, const nlohmann::json& arguments) {
  const std::string request = json_line({{"method", method}, {"arguments", arguments}});
  const char* text = python_adapter().answer(request.c_str());
  end_if_forked_copy();
  if (text == nullptr) throw PythonFault(Status::error, "histofw's own Python code has failed");
  nlohmann::json reply = nlohmann::json::parse(text);
  if (reply.contains("value")) return std::move(reply["value"]);
  throw PythonFault(status_from_name(reply.at("status").get<std::string>()).value_or(Status::error),
                    reply.at("message").get<std::string>());
}

std::string type_code_of(const detail::Field& field) {
  return field.kind + std::to_string(field.size);
}

}  // namespace histofw
