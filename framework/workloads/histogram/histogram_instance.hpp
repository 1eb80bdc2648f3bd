#pragma once

#include <memory>

#include "workloads/workload.hpp"

namespace histofw::histogram {

std::unique_ptr<Instance> load_instance(const InputSpec& input);

}  // namespace histofw::histogram
