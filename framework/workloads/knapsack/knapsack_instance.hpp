#pragma once

#include <memory>

#include "workloads/instance.hpp"
#include "workloads/knapsack/problem.hpp"

namespace histofw::knapsack {

std::unique_ptr<Instance> make_instance(Problem problem);

}  // namespace histofw::knapsack
