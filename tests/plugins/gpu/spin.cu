// A kernel of known length, on the context's stream or on a side stream that it never joins.
#include <histofw/cuda.cuh>

#include "../right_histogram.hpp"

namespace {

using namespace histofw;

__device__ std::int64_t now() {
  std::int64_t nanoseconds = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

__global__ void spin_for(std::int64_t nanoseconds) {
  for (const std::int64_t end = now() + nanoseconds; now() < end;) {
  }
}

class Spin final : public test::RightHistogram {
 public:
  ~Spin() override {
    if (side_stream_) cudaStreamDestroy(side_stream_);
  }

 private:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    RightHistogram::initialize(shape, parameters, context);
    nanoseconds_ = 1000 * parameters.integer("microseconds");
    if (parameters.boolean("sideStream"))
      check_cuda(cudaStreamCreateWithFlags(&side_stream_, cudaStreamNonBlocking));
  }
  void prepare(const Input& given, Context& context) override {
    input = given;
    RightHistogram::run(context);
  }
  void run(Context& context) override {
    spin_for<<<1, 1, 0, side_stream_ ? side_stream_ : context.stream()>>>(nanoseconds_);
  }

  std::int64_t nanoseconds_ = 0;
  cudaStream_t side_stream_ = nullptr;
};

}  // namespace

HISTOFW_PLUGIN(Spin,
               {.name = "spin",
                .placement = Placement::gpu,
                .parameters = {
                    Parameter::integer("microseconds", 1000, 0, 10000000, "Length of the kernel"),
                    Parameter::boolean("sideStream", false, "Launch it on a stream of its own")}})
