#include "workloads/shift/shift_instance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cstring>

#include "support/host_buffer.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"
#include "support/read_repeated.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw::shift {
namespace {

std::uint64_t copies_of(const InputSpec& input) {
  return std::uint64_t{1} << input.parameters().integer("doublings");
}

class ShiftInstance final : public Instance {
 public:
  explicit ShiftInstance(const Shift::Shape& shape)
      : shape_(shape), memory_(shape.length), shifted_(shape.length), input_{memory_.bytes()} {}

  std::span<std::uint8_t> bytes() { return memory_.bytes(); }

  const void* shape() const override { return &shape_; }
  const void* input() const override { return &input_; }
  void* output() override {
    output_ = {shifted_.as<std::uint8_t>()};
    return &output_;
  }

  Work work() const override { return {2 * shape_.length, shape_.length, "bytes"}; }
  Settings facts() const override { return {{"length", static_cast<std::int64_t>(shape_.length)}}; }

  std::vector<std::span<const std::uint8_t>> input_memory() const override {
    return {input_.bytes};
  }
  std::vector<OutputBuffer*> output_buffers() override { return {&shifted_}; }

  // The check adds as it compares, which saves a third buffer.
  void compute_reference() override {}

  void vary(int pass) override {
    flip_bytes(pass_);
    flip_bytes(pass_ = pass);
  }

  std::optional<std::string> find_fault() const override {
    constexpr int bytes_shown = 10;
    const std::uint8_t* given = input_.bytes.data();
    const std::uint8_t* shifted = shifted_.as<const std::uint8_t>().data();
    const auto expected = [given, shift_by = shape_.shift_by](std::uint64_t at) {
      return static_cast<std::uint8_t>(given[at] + shift_by);
    };
    std::atomic<std::uint64_t> wrong = 0;
    for_each_piece(shape_.length, 1 << 20, [&](std::uint64_t begin, std::uint64_t end) {
      std::uint64_t count = 0;
      for (std::uint64_t at = begin; at < end; ++at) count += shifted[at] != expected(at);
      wrong += count;
    });
    if (wrong == 0) return std::nullopt;
    std::string fault = fmt::format("{} of {} bytes are wrong", wrong.load(), shape_.length);
    for (std::uint64_t at = 0, shown = 0; at < shape_.length && shown < bytes_shown; ++at) {
      if (shifted[at] == expected(at)) continue;
      fault += fmt::format("\n  byte {}: {} became {}, expected {}", at, given[at], shifted[at],
                           expected(at));
      ++shown;
    }
    return fault;
  }

  void save(const File& file) const override {
    file.write({shifted_.as<const char>().data(), shape_.length});
  }

  std::unique_ptr<Instance> part(Part purpose) const override {
    const std::uint64_t length = purpose == Part::warm_up ? 1 << 18 : 1 << 28;
    if (shape_.length <= length) return nullptr;
    auto smaller = std::make_unique<ShiftInstance>(Shift::Shape{length, shape_.shift_by});
    std::memcpy(smaller->bytes().data(), input_.bytes.data(), length);
    return smaller;
  }

 private:
  // Undoes itself. An odd number of flips cannot cancel out, even if all fall on one byte.
  void flip_bytes(int pass) {
    if (pass == 0 || shape_.length == 0) return;
    for (const std::uint64_t at :
         {std::uint64_t{0}, Random(pass).below(shape_.length), shape_.length - 1}) {
      bytes()[at] ^= 1 + pass % 255;
    }
  }

  Shift::Shape shape_;
  HostBuffer memory_;
  OutputBuffer shifted_;
  Shift::Input input_;
  Shift::Output output_;
  int pass_ = 0;
};

}  // namespace

Shift::Shape shape_of(const InputSpec& input) {
  constexpr std::uint64_t buffers = 3;  // the input, the output and a CPU plugin's own result
  const Parameters keys = input.parameters();
  const std::uint64_t bytes = File::open_to_read(input.path).size();
  require_memory(fmt::format("shifting {} with doublings {}", in_quotes(input.file_name()),
                             keys.integer("doublings")),
                 bytes, buffers * copies_of(input));
  return {bytes * copies_of(input), static_cast<std::uint8_t>(keys.integer("shiftBy"))};
}

std::unique_ptr<Instance> load_instance(const InputSpec& input) {
  auto instance = std::make_unique<ShiftInstance>(shape_of(input));
  read_repeated(File::open_to_read(input.path), copies_of(input), instance->bytes());
  return instance;
}

}  // namespace histofw::shift
