// Throws from one of its threads.
#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Throws final : public test::RightHistogram {
  void run(Context& context) override {
    context.parallel(3, [](int task) {
      if (task == 2) throw std::runtime_error("the table is full");
    });
  }
};

}  // namespace

HISTOFW_PLUGIN(Throws, {.name = "throws", .placement = Placement::cpu})
