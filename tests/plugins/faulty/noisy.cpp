// Is right, but prints what looks like a record and a verdict.
#include <cstdio>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Noisy final : public test::RightHistogram {
  void run(Context& context) override {
    std::puts("{\"status\": \"ok\"} \033[2J FAILED");
    RightHistogram::run(context);
  }
};

}  // namespace

HISTOFW_PLUGIN(Noisy, {.name = "noisy", .placement = Placement::cpu})
