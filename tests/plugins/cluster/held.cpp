// Is right, but says which GPUs it may see, and stands still while the file hold-STEP exists.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <string>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Held final : public test::RightHistogram {
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    if (visible) std::printf("CUDA_VISIBLE_DEVICES=%s\n", visible);
    const std::string hold = "hold-" + std::to_string(parameters.integer("step"));
    if (access(hold.c_str(), F_OK) == 0) std::ofstream("worker.pid") << getpid() << '\n';
    while (access(hold.c_str(), F_OK) == 0) usleep(10000);
    RightHistogram::initialize(shape, parameters, context);
  }
};

}  // namespace

HISTOFW_PLUGIN(Held, {.name = "held",
                      .placement = Placement::cpu,
                      .parameters = {Parameter::integer("step", 0, 0, 1000, "Tells cases apart")}})
