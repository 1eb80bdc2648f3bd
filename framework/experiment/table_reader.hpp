#pragma once

#include <vector>

#include "experiment/node.hpp"
#include "results/table_spec.hpp"

namespace histofw {

// The `table:` section: one table or a list of them.
std::vector<TableSpec> read_tables(const NodePtr& node);

// Fails on a key or value name of that section that no record of these cases can have.
void check_table_names(const NodePtr& node, const std::vector<std::string>& case_keys,
                       const std::vector<std::string>& algorithms);

}  // namespace histofw
