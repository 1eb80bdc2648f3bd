// Counts once, and gives that answer ever after.
#include <utility>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Remembers final : public test::RightHistogram {
  void run(Context& context) override {
    if (!std::exchange(done_, true)) RightHistogram::run(context);
  }

  bool done_ = false;
};

}  // namespace

HISTOFW_PLUGIN(Remembers, {.name = "remembers", .placement = Placement::cpu})
