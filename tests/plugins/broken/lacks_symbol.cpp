// Calls a function that no library defines.
#include "../right_histogram.hpp"

namespace {

using namespace histofw;

extern "C" [[gnu::visibility("default")]] void function_defined_nowhere();

class LacksSymbol final : public test::RightHistogram {
  void run(Context&) override { function_defined_nowhere(); }
};

}  // namespace

HISTOFW_PLUGIN(LacksSymbol, {.name = "lacks_symbol", .placement = Placement::cpu})
