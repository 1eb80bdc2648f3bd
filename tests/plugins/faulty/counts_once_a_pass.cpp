// Counts in the first run after each prepare, and not in the repeats.
#include <utility>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class CountsOnceAPass final : public test::RightHistogram {
  void run(Context& context) override {
    if (!std::exchange(done_, true)) RightHistogram::run(context);
  }
  void release(Context&) override { done_ = false; }

  bool done_ = false;
};

}  // namespace

HISTOFW_PLUGIN(CountsOnceAPass, {.name = "counts_once_a_pass", .placement = Placement::cpu})
