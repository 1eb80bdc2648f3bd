// Plans for cards that the tests cannot run on.
#include "../src/gpu/plan.hpp"

#include <array>
#include <numeric>
#include <random>

#include "check.hpp"

using namespace histofw::hist;
using namespace histofw::hist::gpu;
using namespace histofw::hist::test;

namespace {

void the_method_follows_the_bins_and_the_card() {
  constexpr Hardware h100{132, 2048, 232448};
  constexpr Hardware v100{80, 2048, 98304};
  const auto plan = [](Type type, size_t bins, const Hardware& hardware, uint64_t scratch = 0) {
    const Problem problem{.axes = {Rule::of_values({nullptr, type}, bins, 0)}, .length = 1 << 28};
    return make_plan(problem, Method::tables, hardware, scratch);
  };
  const auto attempt = [&](size_t bins) {
    return plan_attempt(
        {.axes = {Rule::of_values({nullptr, Type::i32}, bins, 0)}, .length = 1 << 28}, h100);
  };
  expect(!attempt(65536) && attempt(500000).value_or(Plan()).windows == 3 && !attempt(1 << 20),
         "counters of 8 bits");
  expect(plan(Type::u8, 256, h100).method == Method::lane_copies, "bytes");
  expect(plan(Type::i32, 32768, h100).windows == 1, "one window");
  expect(plan(Type::i32, 32768, v100).windows == 2, "two windows");
  expect(plan(Type::u16, 65536, h100).method == Method::packed, "packed");
  expect(plan(Type::i32, 1 << 21, h100).method == Method::sparse, "sparse");
  expect(plan(Type::i32, 1 << 21, h100).round_tiles == 0, "no sorting without scratch");
  expect(plan(Type::i32, 1 << 21, v100, 256 << 20).round_tiles != 0, "sorting");
}

void every_plan_fits_its_card_and_covers_its_bins() {
  std::mt19937_64 random(1);
  const auto up_to = [&](int bits) {
    return static_cast<uint32_t>(1 + random() % (1ULL << random() % (bits + 1)));
  };
  for (int round = 0; round < 20000 && failures == 0; ++round) {
    const Hardware hardware{up_to(8), 1024 * up_to(1), 63 + up_to(18)};
    const Pointer samples(nullptr, static_cast<Type>(random() % 12));
    Problem problem{.axes = {is_integer(samples.type)
                                 ? Rule::of_values(samples, up_to(24), 0)
                                 : Rule::of_edges(samples, up_to(24), {nullptr, Type::f64})},
                    .content = round % 2 == 0 ? Content::sums : Content::counts,
                    .length = up_to(31)};
    problem.weights.type = round % 4 == 0 ? Type::f32 : Type::f64;
    const uint64_t most_rows = samples_per_launch / std::max(problem.length, problem.bins());
    problem.rows = round % 3 == 0 ? std::min<uint64_t>(up_to(20), most_rows) : 1;
    problem.columns = round % 9 == 0 ? problem.rows : 1;
    problem.axes[0].steps = problem.weights.steps = {problem.columns, problem.length, 1};
    const auto kind = std::array{Method::sums, Method::scales, Method::fixed_sums,
                                 Method::extremes}[random() % 4];
    const uint64_t scratch = up_to(28);
    const Plan plan =
        make_plan(problem, problem.has_weights() ? kind : Method::tables, hardware, scratch);

    const std::string name = "round " + std::to_string(round);
    const uint64_t rows = divide_up(problem.rows, std::max(plan.joined_rows, 1U));
    const uint64_t bins =
        plan.joined_rows != 0 ? plan.joined_rows * problem.bins() : reachable_bins(problem);
    expect(plan.shared_bytes <= hardware.shared_bytes, name + ": shared memory");
    if (plan.method == Method::columns) {
      expect(
          plan.windows * plan.strip_vectors >= plan.line_vectors && plan.blocks > 0 &&
              plan.strip_vectors * 16 / size_of(samples.type) * plan.slots * 4 <= plan.shared_bytes,
          name + ": strips");
      continue;
    }
    expect(plan.blocks > 0 && plan.blocks % plan.windows == 0 &&
               plan.blocks * block_size <=
                   hardware.multiprocessors * hardware.threads_per_multiprocessor &&
               (rows > 1 || plan.blocks == plan.shares * plan.windows),
           name + ": blocks");
    if (plan.method == Method::tables) {
      expect(uint64_t{plan.windows} * plan.slots >= bins &&
                 plan.table_offset + 4 * table_index(plan.slots) <= plan.shared_bytes,
             name + ": table");
    }
    if (plan.method == Method::warp_tables) {
      expect(table_index(static_cast<uint32_t>(problem.bins())) < plan.slots &&
                 plan.table_offset + 4 * plan.slots * block_size / 32 <= plan.shared_bytes,
             name + ": a table for each warp");
    }
    if (plan.round_tiles != 0) {
      expect(sorting_scratch_bytes(plan.round_tiles, plan.copy_bits) <= scratch &&
                 uint64_t{part_counters >> plan.copy_bits} << plan.part_bits >= bins &&
                 std::gcd(plan.tile_step, plan.round_tiles) == 1,
             name + ": sorting");
    }
  }
}

void staging_fits_and_puts_every_bin_in_its_part() {
  std::mt19937_64 random(1);
  int staged = 0;
  for (int round = 0; round < 2000 && failures == 0; ++round) {
    const Hardware hardware{static_cast<uint32_t>(10 + random() % 200), 2048,
                            static_cast<uint32_t>(65536 + random() % 170000)};
    const uint32_t bins = 1 + random() % 8000000;
    Problem problem{.axes = {Rule::of_values({nullptr, Type::i32}, bins, 0)},
                    .content = Content::sums,
                    .length = random() % samples_per_launch + 1};
    problem.weights.type = round % 2 == 0 ? Type::f32 : Type::f64;
    const uint64_t scratch = random() % (256 << 20);
    const Plan plan = make_plan(problem, Method::sums, hardware, scratch);
    if (plan.method != Method::staged_sums) continue;
    ++staged;
    const Staging& staging = plan.staging;
    const std::string name = "staging " + std::to_string(round);
    expect(staging.scratch_bytes() <= scratch && staging.column_bytes() < plan.shared_bytes &&
               plan.shared_bytes <= hardware.shared_bytes && plan.blocks <= staging.writers &&
               sums_bytes(staging.part_bins) <= hardware.shared_bytes &&
               uint64_t{staging.parts} * staging.part_bins >= bins,
           name);
    for (uint64_t first = staging.part_bins; first < bins; first += staging.part_bins) {
      for (const uint64_t bin : {first - 1, first}) {
        expect(
            bin * staging.reciprocal >> (32 + Staging::reciprocal_bits) == bin / staging.part_bins,
            name + ": part");
      }
    }
  }
  expect(staged > 100, "some plans stage");
}

}  // namespace

int main() try {
  the_method_follows_the_bins_and_the_card();
  every_plan_fits_its_card_and_covers_its_bins();
  staging_fits_and_puts_every_bin_in_its_part();
  return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
