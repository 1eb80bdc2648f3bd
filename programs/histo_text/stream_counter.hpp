#pragma once

#include <histofw/detail/entry.hpp>

#include "support/file.hpp"
#include "text_bins.hpp"

namespace histofw {

// Counts the rest of `input` with a histogram plugin at its defaults, one chunk at a time. Throws
// UsageError if the input cannot be read, and std::runtime_error if the plugin fails.
PrintableCounts count_stream(const File& input, const detail::Entry& plugin);

}  // namespace histofw
