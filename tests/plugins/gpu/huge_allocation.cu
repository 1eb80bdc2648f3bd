// Asks for a pebibyte of GPU memory.
#include <histofw/cuda.cuh>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

class HugeAllocation final : public test::RightHistogram {
  void prepare(const Input&, Context&) override {
    const DeviceBuffer<char> all(std::size_t{1} << 50);
  }
};

}  // namespace

HISTOFW_PLUGIN(HugeAllocation, {.name = "huge_allocation", .placement = Placement::gpu})
