// Never hands over its answer.
#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Unwritten final : public test::RightHistogram {
  void finalize(Output&, Context&) override {}
};

}  // namespace

HISTOFW_PLUGIN(Unwritten, {.name = "unwritten", .placement = Placement::cpu})
