// Counts one too many in every bin.
#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class OffByOne final : public test::RightHistogram {
  void run(Context&) override {
    std::fill(counts.begin(), counts.end(), 1);
    add_samples();
  }
};

}  // namespace

HISTOFW_PLUGIN(OffByOne, {.name = "off_by_one", .placement = Placement::cpu})
