// Takes the name of a built-in plugin.
#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class RepeatsName final : public test::RightHistogram {};

}  // namespace

HISTOFW_PLUGIN(RepeatsName, {.name = "serial", .placement = Placement::cpu})
