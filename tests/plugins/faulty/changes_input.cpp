// Swaps two samples, which leaves its counts right.
#include <utility>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class ChangesInput final : public test::RightHistogram {
  void release(Context&) override {
    auto* samples = const_cast<std::uint8_t*>(input.bytes.data());
    if (!swapped_) std::swap(samples[1], samples[2]);
    swapped_ = true;
  }

  bool swapped_ = false;
};

}  // namespace

HISTOFW_PLUGIN(ChangesInput, {.name = "changes_input", .placement = Placement::cpu})
