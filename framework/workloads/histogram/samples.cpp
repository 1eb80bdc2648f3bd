#include "workloads/histogram/samples.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <limits>

#include "support/errors.hpp"
#include "support/file.hpp"
#include "support/parallel.hpp"
#include "support/random.hpp"
#include "support/read_repeated.hpp"
#include "support/system.hpp"
#include "support/text.hpp"

namespace histofw::histogram {
namespace {

static_assert(std::endian::native == std::endian::little, "sample files are read as they are");

// Generators draw one random stream a piece, so this size is part of what a seed means.
constexpr std::uint64_t samples_per_piece = 1 << 21;

template <class Sample, class Draw>
void fill_with_draws(std::span<Sample> samples, std::uint64_t seed, const Draw& draw) {
  for_each_piece(samples.size(), samples_per_piece, [&](std::uint64_t begin, std::uint64_t end) {
    Random random(seed, begin);
    const Draw local_draw = draw;  // a byte store could alias the original's captures
    for (Sample& sample : samples.subspan(begin, end - begin)) {
      sample = static_cast<Sample>(local_draw(random));
    }
  });
}

template <class Sample>
void generate(const std::string& generator, std::uint64_t seed, const Histogram::Shape& shape,
              std::span<Sample> samples) {
  const std::int64_t low = countable_values(shape).first;
  const auto values = static_cast<std::uint64_t>(countable_values(shape).second - low + 1);
  if (generator == "lcg") {
    auto state = static_cast<std::uint32_t>(seed % 65537);
    for (Sample& sample : samples) {
      state = 3125 * state % 65537;
      sample = static_cast<Sample>(state % 256);
    }
  } else if (generator == "constant") {
    fill_with_draws(samples, seed, [=](Random&) { return low; });
  } else if (generator == "uniform") {
    fill_with_draws(samples, seed, [=](Random& random) { return low + random.below(values); });
  } else {
    fill_with_draws(samples, seed, [=](Random& random) {
      std::uint64_t offset = random.below(values);
      for (int draw = 1; draw < 4; ++draw) offset &= random.below(values);
      return low + offset;
    });
  }
}

}  // namespace

Histogram::Shape shape_of(const InputSpec& input) {
  const Parameters keys = input.parameters();
  const std::string type = keys.choice("sampleType");
  Histogram::Shape shape{type == "u8"    ? SampleType::u8
                         : type == "u16" ? SampleType::u16
                                         : SampleType::i32,
                         0, static_cast<std::int32_t>(keys.integer("fromValue")),
                         static_cast<std::int32_t>(keys.integer("toValue"))};
  if (input.is_generated()) {
    shape.length = keys.integer("size");
    require_memory("the generated input", shape.length, shape.sample_bytes());
    const auto [low, high] = countable_values(shape);
    if (low > high && keys.choice("generate") != "lcg") {
      throw UsageError(fmt::format("no {} sample lies between fromValue {} and toValue {}", type,
                                   shape.from_value, shape.to_value));
    }
    return shape;
  }
  const std::uint64_t bytes = File::open_to_read(input.path).size();
  const std::uint64_t repeats = keys.integer("repeatInput");
  if (bytes % shape.sample_bytes() != 0) {
    throw UsageError(fmt::format("{} has {} bytes, which is no whole number of {}-byte {} samples",
                                 in_quotes(input.file_name()), bytes, shape.sample_bytes(), type));
  }
  require_memory(fmt::format("{} with repeatInput {}", in_quotes(input.file_name()), repeats),
                 bytes, repeats);
  shape.length = bytes / shape.sample_bytes() * repeats;
  return shape;
}

std::pair<std::int64_t, std::int64_t> countable_values(const Histogram::Shape& shape) {
  return with_sample_type(shape.sample_type, [&]<class Sample>(Sample) {
    return std::pair<std::int64_t, std::int64_t>(
        std::max<std::int64_t>(shape.from_value, std::numeric_limits<Sample>::min()),
        std::min<std::int64_t>(shape.to_value, std::numeric_limits<Sample>::max()));
  });
}

void make_samples(const InputSpec& input, const Histogram::Shape& shape,
                  std::span<std::uint8_t> target) {
  const Parameters keys = input.parameters();
  if (!input.is_generated()) {
    return read_repeated(File::open_to_read(input.path), keys.integer("repeatInput"), target);
  }
  with_sample_type(shape.sample_type, [&]<class Sample>(Sample) {
    generate(keys.choice("generate"), keys.integer("seed"), shape,
             std::span(reinterpret_cast<Sample*>(target.data()), shape.length));
  });
}

}  // namespace histofw::histogram
