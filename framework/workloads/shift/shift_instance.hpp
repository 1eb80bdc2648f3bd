#pragma once

#include <histofw/shift.hpp>

#include <memory>

#include "workloads/workload.hpp"

namespace histofw::shift {

// Throws UsageError for an input too large to hold.
Shift::Shape shape_of(const InputSpec& input);

std::unique_ptr<Instance> load_instance(const InputSpec& input);

}  // namespace histofw::shift
