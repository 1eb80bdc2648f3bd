// The folder that the shards of one sweep share.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "experiment/case.hpp"

namespace histofw {

// The records in the folder, apart from those of the shards of a split into `but_split`. Throws
// UsageError if it has any and `resume` is false.
std::vector<Record> earlier_results(const std::filesystem::path& folder, bool resume,
                                    int but_split = 0);

// Throws UsageError if a run is writing to the folder, unless it is a shard of a split into
// `but_split`. Two different splits would overlap.
void refuse_other_writers(const std::filesystem::path& folder, int but_split = 0);

// Throws UsageError if the folder belongs to a sharded sweep, which a plain run would repeat.
void refuse_sharded_folder(const std::filesystem::path& folder);

}  // namespace histofw
