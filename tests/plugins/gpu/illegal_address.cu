// Its kernel writes to an address that is not mapped.
#include <histofw/cuda.cuh>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

__global__ void write_to(int* address) { *address = 1; }

class IllegalAddress final : public test::RightHistogram {
  void run(Context& context) override { write_to<<<1, 1, 0, context.stream()>>>(nullptr); }
};

}  // namespace

HISTOFW_PLUGIN(IllegalAddress, {.name = "illegal_address", .placement = Placement::gpu})
