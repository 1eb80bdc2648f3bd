#include "knapsack/definition/trials.hpp"

#include <histofw/random.hpp>

#include <fmt/format.h>

#include <string>

#include "knapsack/definition/problem.hpp"

namespace histofw::knapsack {
namespace {

Trial written(std::int64_t capacity, const std::vector<Item>& items) {
  std::string text = fmt::format("{} {}\n", items.size(), capacity);
  for (const Item& item : items) text += fmt::format("{} {}\n", item.weight, item.profit);
  return {{}, text};
}

Trial generated(const std::string& generator, std::int64_t items, std::int64_t capacity,
                std::int64_t max_weight) {
  return {{{"generate", generator},
           {"items", items},
           {"capacity", capacity},
           {"maxWeight", max_weight}}};
}

std::vector<Trial> edge_trials() {
  constexpr std::int64_t top_32 = INT32_MAX;
  constexpr std::int64_t top_64 = INT64_MAX;
  return {
      written(0, {}),
      written(10, {}),
      written(0, {{0, 5}}),
      written(0, {{1, 9}, {0, 5}, {0, 0}}),
      written(3, {{4, 1}, {5, top_64}, {top_64, top_64}}),
      written(1, {{1, 0}, {1, 0}}),
      written(5, {{5, 1}, {5, 2}}),
      written(4, {{9, 9}, {9, 9}, {3, 1}, {2, 2}}),
      written(7, {{0, 1}, {4, 4}, {(std::int64_t{1} << 32) + 1, 50}, {0, 2}, {4, 5}, {3, 1}}),
      written(6, std::vector<Item>(9, {2, 3})),
      written(2, {{1, top_32}, {1, top_32}}),
      written(2, {{1, top_32}, {1, top_32}, {1, 7}, {2, top_32}}),
      // The largest sums that 32 and 64 bits hold, and the smallest that 32 do not.
      written(3, {{2, top_32 - 3}, {2, 1}, {1, 1}, {3, 1}}),
      written(3, {{2, top_32}, {1, 1}, {3, 0}, {3, 0}}),
      written(3, {{2, top_64 - 3}, {2, 1}, {1, 1}, {3, 1}}),
      written(3'000'000'000, {{1'000'000'000, 60}, {1'500'000'000, 100}}),
      written(1'000'000'000'000, {{3, 4}, {5, 6}, {7, 8}}),
  };
}

// Each weight has a magnitude of its own, so that light items, items wider than a block's slice
// and items that do not fit all meet. Profits close to the weights make every cell matter.
Trial mixed(Random& random, std::int64_t count, int weight_bits, int profit_shift) {
  std::vector<Item> items(count);
  std::int64_t total_weight = 0;
  for (Item& item : items) {
    item.weight = random.between(0, std::int64_t{1} << random.between(0, weight_bits));
    item.profit =
        (item.weight << profit_shift) + random.between(0, std::int64_t{9} << profit_shift);
    total_weight += item.weight;
  }
  return written(random.between(total_weight / 8, total_weight), items);
}

// Weights and capacities on either side of the sizes that slices and tiles tend to have.
Trial around(Random& random, std::int64_t size, int profit_shift) {
  std::vector<Item> items;
  for (const std::int64_t weight : {size - 1, size, size + 1, 2 * size, size / 2, size / 2 + 1}) {
    items.push_back({weight, (weight + random.between(0, 9)) << profit_shift});
    items.push_back({random.between(1, 3), random.between(1, 3) << profit_shift});
  }
  return written(3 * size + random.between(-1, 1), items);
}

// The items together weigh many times the capacity.
Trial many_for_a_short_row(Random& random, int profit_shift) {
  std::vector<Item> items(random.between(500, 600));
  for (Item& item : items) {
    item.weight = random.between(0, 700);
    item.profit = (item.weight + random.between(0, 9)) << profit_shift;
  }
  Trial trial = written(random.between(20000, 40000), items);
  trial.random_parameters = false;
  return trial;
}

std::vector<Trial> large_trials(Random& random) {
  std::vector<Trial> trials = {
      generated("strong", 20000, 30000, 100), generated("strong", 2000, 600000, 1000),
      generated("strong", 10000, 50000, 1000), generated("uncorrelated", 20, 1 << 24, 1 << 22),
      mixed(random, 200, 21, 20)};
  for (Trial& trial : trials) trial.random_parameters = false;
  return trials;
}

}  // namespace

std::vector<Trial> make_trials(Tier tier, std::uint64_t seed) {
  Random random(seed);
  if (tier == Tier::large) return large_trials(random);
  std::vector<Trial> trials = edge_trials();
  for (Trial& trial : trials) trial.kind = "edge cases";
  for (const Trial& trial :
       {generated("uncorrelated", 7, 101, 40), generated("strong", 21, 2500, 300),
        generated("strong", 240, 9000, 1000)}) {
    trials.push_back(trial);
    trials.back().is_sanitized = true;
  }
  const std::size_t ordinary_end = trials.size();
  for (int bits = 2; bits <= 19; ++bits) {
    trials.push_back(mixed(random, random.between(2, 3 * bits), bits, bits % 3 == 0 ? 32 : 0));
    if (bits >= 10 && bits <= 15) trials.push_back(around(random, 1 << bits, bits % 2 ? 0 : 32));
  }
  trials.push_back(generated("strong", 101, 40000, 1000));
  trials.push_back(many_for_a_short_row(random, 0));
  trials.push_back(many_for_a_short_row(random, 32));
  trials.push_back(generated("uncorrelated", 1100, 900, 3));
  trials.back().random_parameters = false;
  trials.push_back(generated("uncorrelated", 150, 150000, 5000));
  trials.push_back(generated("strong", 12, 3000000, 1000000));
  for (std::size_t at = ordinary_end; at < trials.size(); ++at) trials[at].kind = "wide tables";
  return trials;
}

}  // namespace histofw::knapsack
