// Aborts, as a failed assert does.
#include <cstdlib>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class Aborts final : public test::RightHistogram {
  void prepare(const Input&, Context&) override { std::abort(); }
};

}  // namespace

HISTOFW_PLUGIN(Aborts, {.name = "aborts", .placement = Placement::cpu})
