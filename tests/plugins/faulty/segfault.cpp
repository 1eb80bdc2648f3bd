// Writes to memory that may not be touched.
#include <sys/mman.h>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Segfault final : public test::RightHistogram {
  void run(Context&) override {
    *static_cast<volatile char*>(mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) =
        1;
  }
};

}  // namespace

HISTOFW_PLUGIN(Segfault, {.name = "segfault", .placement = Placement::cpu})
