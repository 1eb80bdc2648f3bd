#include "runner/limits.hpp"

#include <fmt/format.h>

#include "results/figures.hpp"
#include "support/text.hpp"

namespace histofw {

std::vector<std::string> limits_bounding(const Case& one) {
  const std::string on_device = one.workload->device_limit();
  if (on_device.empty()) return {};
  switch (one.plugin->placement) {
    case Placement::cpu:
      return {"hostRead"};
    case Placement::gpu:
      return {on_device};
    case Placement::streaming:
      return {"link"};
    case Placement::hybrid:
      return {"link", "hostRead"};
  }
  return {};
}

void flag_if_beyond_limit(Record& record, Placement placement, std::uint64_t cache_bytes) {
  const auto share = figure_of(record, "limitShare");
  // A flushed L2 holds none of the input, but it can still hold back what a kernel writes.
  const bool starts_uncached =
      placement == Placement::streaming ||
      (record.limit_name == "deviceRead" && key_of(record, "cache") == Value("cold"));
  const bool cache_may_explain = !starts_uncached && record.work_bytes <= 4 * cache_bytes;
  // Host bandwidth is shared with all else on the machine, so its measurement is the less exact.
  const double margin = placement == Placement::cpu || placement == Placement::hybrid ? 125 : 105;
  if (!share || *share <= (cache_may_explain ? 1000 : margin)) return;
  record.warnings["beats limit"] = fmt::format(
      "{}% of the measured {} limit, which no cache explains; is all the work done in run?",
      format_figure(*share), record.limit_name);
}

}  // namespace histofw
