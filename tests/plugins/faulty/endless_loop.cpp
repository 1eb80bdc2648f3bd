// Never returns.
#include <atomic>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class EndlessLoop final : public test::RightHistogram {
  void run(Context&) override {
    for (std::atomic<bool> done = false; !done;) {
    }
  }
};

}  // namespace

HISTOFW_PLUGIN(EndlessLoop, {.name = "endless_loop", .placement = Placement::cpu})
