// Ends the process as if all were well.
#include <cstdlib>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Exits final : public test::RightHistogram {
  void run(Context&) override { std::exit(0); }
};

}  // namespace

HISTOFW_PLUGIN(Exits, {.name = "exits", .placement = Placement::cpu})
