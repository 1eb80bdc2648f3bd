// Takes every sample for a byte, whatever its type.
#include "../right_histogram.hpp"

HISTOFW_PLUGIN(histofw::test::RightHistogram,
               {.name = "bytes_only", .placement = histofw::Placement::cpu})
