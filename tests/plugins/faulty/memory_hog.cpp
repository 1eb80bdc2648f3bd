// Takes memory without end, at a pace that cannot harm the machine.
#include <unistd.h>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class MemoryHog final : public test::RightHistogram {
  void run(Context&) override {
    for (std::vector<std::vector<char>> hoard;;) {
      hoard.emplace_back(8 << 20, 'x');
      usleep(10000);
    }
  }
};

}  // namespace

HISTOFW_PLUGIN(MemoryHog, {.name = "memory_hog", .placement = Placement::cpu})
