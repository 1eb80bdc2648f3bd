// The plain sequential loop. The compiler turns it into vector instructions, so the memory
// bandwidth of one core bounds it.
#include <histofw/shift.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace {

using namespace histofw;

class Serial final : public IShiftAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters&, Context&) override {
    shift_by_ = shape.shift_by;
    shifted_.resize(shape.length);
  }

  void prepare(const Input& input, Context&) override { input_ = input; }

  void run(Context&) override {
    std::transform(input_.bytes.begin(), input_.bytes.end(), shifted_.begin(),
                   [shift_by = shift_by_](std::uint8_t byte) { return byte + shift_by; });
  }

  void finalize(Output& output, Context&) override {
    std::copy(shifted_.begin(), shifted_.end(), output.bytes.begin());
  }

 private:
  std::uint8_t shift_by_ = 0;
  Input input_{};
  std::vector<std::uint8_t> shifted_;
};

}  // namespace

HISTOFW_PLUGIN(Serial, {.name = "serial",
                        .summary = "The plain sequential CPU loop",
                        .placement = Placement::cpu})
