// Launches with too many threads and never looks. Its counts are right all the same.
#include <histofw/cuda.cuh>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

__global__ void idle() {}

class UncheckedLaunch final : public test::RightHistogram {
  void run(Context& context) override {
    idle<<<1, 4096, 0, context.stream()>>>();
    RightHistogram::run(context);
  }
};

}  // namespace

HISTOFW_PLUGIN(UncheckedLaunch, {.name = "unchecked_launch", .placement = Placement::gpu})
