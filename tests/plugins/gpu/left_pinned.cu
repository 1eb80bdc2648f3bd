// Pins the input and has no release.
#include <histofw/cuda.cuh>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class LeftPinned final : public test::RightHistogram {
  void prepare(const Input& given, Context&) override {
    input = given;
    check_cuda(
        cudaHostRegister(const_cast<std::uint8_t*>(given.bytes.data()), given.bytes.size(), 0));
  }
};

}  // namespace

HISTOFW_PLUGIN(LeftPinned, {.name = "left_pinned", .placement = Placement::gpu})
