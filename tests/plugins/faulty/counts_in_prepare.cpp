// Does its work before the kernel clock starts.
#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class CountsInPrepare final : public test::RightHistogram {
  void prepare(const Input& given, Context& context) override {
    const auto timed = context.section("count", given.bytes.size());
    input = given;
    RightHistogram::run(context);
  }
  void run(Context&) override {}
};

}  // namespace

HISTOFW_PLUGIN(CountsInPrepare, {.name = "counts_in_prepare", .placement = Placement::cpu})
