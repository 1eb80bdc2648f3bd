// Writes one count past the end of the output.
#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Overrun final : public test::RightHistogram {
  void finalize(Output& output, Context& context) override {
    RightHistogram::finalize(output, context);
    *(output.counts.data() + output.counts.size()) = 0;
  }
};

}  // namespace

HISTOFW_PLUGIN(Overrun, {.name = "overrun", .placement = Placement::cpu})
