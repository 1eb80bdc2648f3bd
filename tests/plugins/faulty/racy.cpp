// Loses an update in one run of seven, as a race does. A real race would make the test flaky.
#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Racy final : public test::RightHistogram {
  void run(Context& context) override {
    RightHistogram::run(context);
    if (++runs_ % 7 == 0) --*std::max_element(counts.begin(), counts.end());
  }

  int runs_ = 0;
};

}  // namespace

HISTOFW_PLUGIN(Racy, {.name = "racy", .placement = Placement::cpu})
