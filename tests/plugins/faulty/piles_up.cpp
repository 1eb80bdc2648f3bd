// Zeroes its counts in prepare instead of in run.
#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class PilesUp final : public test::RightHistogram {
  void prepare(const Input& given, Context&) override {
    input = given;
    std::fill(counts.begin(), counts.end(), 0);
  }
  void run(Context&) override { add_samples(); }
};

}  // namespace

HISTOFW_PLUGIN(PilesUp, {.name = "piles_up", .placement = Placement::cpu})
