// Which measured bandwidth a case is held against.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "experiment/case.hpp"

namespace histofw {

// Their sum bounds the case's kernel.
std::vector<std::string> limits_bounding(const Case& one);

// Warns in a verified record whose throughput is more than its limit and the cache can explain.
void flag_if_beyond_limit(Record& record, Placement placement, std::uint64_t cache_bytes);

}  // namespace histofw
