#include "problem/array_trials.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "problem/suitable_values.hpp"

namespace histofw {
namespace {

// 1, odd, prime, around the multiples of a warp and a block, and past a grid's 65,535 rows.
constexpr std::array<std::int64_t, 33> edge_sizes{
    1,   2,   3,    4,    5,    7,    13,   16,   17,    31,     32,
    33,  63,  64,   65,   97,   127,  128,  129,  255,   256,    257,
    511, 513, 1009, 1023, 1024, 1025, 4099, 8192, 65537, 262147, 2097169};
// Of one quick trial.
constexpr double most_trial_bytes = 1 << 25;
constexpr double most_product = 1 << 25;

using Sizes = std::vector<std::int64_t>;

std::vector<Sizes> quick_sizes(std::size_t count, Random& random) {
  std::vector<Sizes> all;
  for (const std::int64_t size : edge_sizes) {
    all.emplace_back(count, size);
    // Thin and wide: one key is long and the others are short, or the other way round.
    for (std::size_t key = 0; key < count && count > 1; ++key) {
      all.emplace_back(count, random.between(1, 3))[key] = size;
      if (size % 2 == 1) all.emplace_back(count, size)[key] = 1;
    }
  }
  for (int mixed = 0; mixed < 40; ++mixed) {
    for (std::int64_t& size : all.emplace_back(count)) {
      size = mixed % 2 == 0 ? edge_sizes.at(random.below(28)) : random.between(1, 8 << (mixed / 5));
    }
  }
  return all;
}

// A range that is far wider than the default says little about sensible values. A smaller value of
// the same sign is then the safest, as for a time step.
double other_real(const Parameter& key, Random& random) {
  const double usual = std::get<double>(key.default_value);
  const double low = std::get<double>(key.minimum);
  const double high = std::get<double>(key.maximum);
  const bool is_narrow = high - low <= 100 * std::abs(usual == 0 ? 1 : usual);
  const double value = is_narrow
                           ? low + (high - low) * random.between(0.05, 0.95)
                           : (usual == 0 ? (high > 0 ? 1 : -1) : usual) * random.between(0.4, 0.9);
  return std::clamp(std::strtod(fmt::format("{:.3g}", value).c_str(), nullptr), low, high);
}

std::int64_t within_range(std::int64_t size, const Parameter& key) {
  return std::clamp(size, std::get<std::int64_t>(key.minimum), std::get<std::int64_t>(key.maximum));
}

class TrialMaker {
 public:
  TrialMaker(const detail::ProblemEntry& problem, const Settings& held, std::uint64_t seed)
      : problem_(problem), held_(held), seed_(seed), random_(seed), reals_(seed, 1) {
    ArrayPlan usual({});
    for (const ArrayPlan::DeclaredKey& key : usual.run(problem).keys) {
      (key.is_size ? size_keys_ : other_keys_).push_back(key.parameter);
      if (key.is_size) defaults_.push_back(std::get<std::int64_t>(key.value));
    }
  }

  std::vector<Trial> make(Tier tier) {
    std::vector<Sizes> candidates = {defaults_};
    for (std::int64_t& size : candidates.emplace_back(defaults_)) size += random_.between(1, 3);
    if (tier == Tier::quick) {
      for (const Sizes& sizes : quick_sizes(defaults_.size(), random_)) candidates.push_back(sizes);
    }
    ByBytes quick;
    ByBytes all;
    for (Sizes& sizes : candidates) {
      for (std::size_t key = 0; key < sizes.size(); ++key)
        sizes[key] = within_range(sizes[key], size_keys_[key]);
      Settings input = keys_for(sizes);
      std::optional<ArrayPlan> plan = plan_for(input);
      if (!plan) {
        move_to_allowed_sizes(sizes, input);
        plan = plan_for(input);
      }
      // Half of the trials keep the default real numbers, as do those that refuse the others.
      const Settings varied = reals_.below(2) == 0 ? with_other_reals(input) : input;
      if (auto other = varied != input ? plan_for(varied) : std::nullopt) {
        input = varied;
        plan = std::move(other);
      }
      if (!plan) continue;
      const double bytes = plan->bytes_read() + plan->bytes_written();
      all.emplace(bytes, input);
      if (tier == Tier::large || is_quick(sizes, *plan)) quick.emplace(bytes, input);
    }
    if (quick.empty()) {
      // A held size may be large. Where nothing is taken at all, the problem says why.
      if (all.empty()) ArrayPlan(held_).run(problem_);
      quick.insert(held_.empty() || all.empty() ? std::pair(0.0, held_) : *all.begin());
    }

    std::vector<Trial> trials = with_sanitized(quick);
    if (tier == Tier::large || held_.contains(value_kind_key)) return trials;
    const std::vector<Trial> special = special_trials(quick);
    trials.insert(trials.end() - 1, special.begin(), special.end());
    return trials;
  }

 private:
  using ByBytes = std::set<std::pair<double, Settings>>;

  Settings keys_for(const Sizes& sizes) {
    Settings input = held_;
    input["seed"] = static_cast<std::int64_t>(seed_);
    for (std::size_t key = 0; key < sizes.size(); ++key)
      input.emplace(size_keys_[key].name, sizes[key]);
    for (const Parameter& key : other_keys_) {
      if (std::holds_alternative<bool>(key.default_value))
        input.emplace(key.name, random_.below(2) == 0);
      if (!key.choices.empty())
        input.emplace(key.name, key.choices[random_.below(key.choices.size())]);
    }
    return input;
  }

  // A problem that takes few sizes must still get many trials. So each size in turn goes from its
  // default to the first value that is taken, at or a little above the wanted one.
  void move_to_allowed_sizes(Sizes& sizes, Settings& input) const {
    constexpr std::int64_t farthest = 1024;
    const Sizes wanted = std::exchange(sizes, defaults_);
    for (std::size_t key = 0; key < sizes.size(); ++key) {
      if (!held_.contains(size_keys_[key].name)) input[size_keys_[key].name] = sizes[key];
    }
    for (std::size_t key = 0; key < sizes.size(); ++key) {
      const Parameter& declared = size_keys_[key];
      if (held_.contains(declared.name)) continue;
      const std::int64_t first = wanted[key];
      for (std::int64_t size = first; size <= within_range(first + farthest, declared); ++size) {
        input[declared.name] = size;
        if (!plan_for(input)) continue;
        sizes[key] = size;
        break;
      }
      input[declared.name] = sizes[key];
    }
  }

  Settings with_other_reals(Settings input) {
    for (const Parameter& key : other_keys_) {
      if (std::holds_alternative<double>(key.default_value))
        input.emplace(key.name, other_real(key, reals_));
    }
    return input;
  }

  std::optional<ArrayPlan> plan_for(const Settings& input) const {
    try {
      return ArrayPlan(input).run(problem_);
    } catch (const Refused&) {  // not every mix of keys makes sense
      return std::nullopt;
    }
  }

  bool is_quick(const Sizes& sizes, const ArrayPlan& plan) const {
    double product = 1;
    double longest = 0;
    for (std::size_t key = 0; key < sizes.size(); ++key) {
      const auto held = held_.find(size_keys_[key].name);
      const bool is_held = held != held_.end();
      product *= static_cast<double>(is_held ? std::get<std::int64_t>(held->second) : sizes[key]);
      if (!is_held) longest = std::max(longest, static_cast<double>(sizes[key]));
    }
    // The reference's cost is unknown, so no size goes far past the longest default.
    const double reach = defaults_.empty() ? 0 : static_cast<double>(std::ranges::max(defaults_));
    return plan.bytes_read() + plan.bytes_written() <= most_trial_bytes &&
           std::max(product, plan.rules.operations / 8) <= most_product &&
           longest <= std::max(reach + 3,
                               sizes.size() > 1 && product <= 4 * longest ? 8 * reach + 3 : 257);
  }

  // The sanitizers get one trial of each magnitude, at sizes that leave a last block partly empty.
  std::vector<Trial> with_sanitized(const ByBytes& inputs) const {
    std::vector<Trial> trials;
    std::map<double, std::size_t> sanitized;
    for (const auto& [bytes, input] : inputs) {
      const auto is_ragged = [&input = input](const Parameter& key) {
        const auto size = input.find(key.name);
        return size == input.end() || (size->second > Value(std::int64_t{2}) &&
                                       std::get<std::int64_t>(size->second) % 2 == 1);
      };
      for (const double most : {1e3, 3e4, 5e5}) {
        if (bytes <= most && (std::ranges::all_of(size_keys_, is_ragged) || trials.empty()))
          sanitized[most] = trials.size();
      }
      trials.push_back({input});
    }
    for (const auto& [most, index] : sanitized) trials[index].is_sanitized = true;
    return trials;
  }

  // Each kind of values goes to two small shapes: the most even one, and that with the longest
  // rows.
  std::vector<Trial> special_trials(const ByBytes& inputs) const {
    std::array<std::pair<std::int64_t, const Settings*>, 2> best{{{-1, nullptr}, {-1, nullptr}}};
    for (const auto& [bytes, input] : inputs) {
      Sizes sizes;
      for (const Parameter& key : size_keys_) {
        if (input.contains(key.name)) sizes.push_back(std::get<std::int64_t>(input.at(key.name)));
      }
      if (sizes.empty()) sizes = {1};
      // The smallest serves where the problem has no small shape.
      if (best[0].second && (bytes > 3e5 || std::ranges::max(sizes) > 1025)) continue;
      const std::array scores{std::min<std::int64_t>(std::ranges::min(sizes), 65), sizes.back()};
      for (std::size_t shape = 0; shape < best.size(); ++shape) {
        if (scores.at(shape) > best.at(shape).first) best.at(shape) = {scores.at(shape), &input};
      }
    }
    std::vector<Trial> trials;
    for (Settings input : std::set{*best[0].second, *best[1].second}) {
      for (auto index = static_cast<std::size_t>(ValueKind::spikes);
           index < value_kind_names.size(); ++index) {
        input[value_kind_key] = std::string(value_kind_names.at(index));
        if (suits(problem_, input, static_cast<ValueKind>(index))) trials.push_back({input});
      }
    }
    return trials;
  }

  const detail::ProblemEntry& problem_;
  const Settings& held_;
  std::uint64_t seed_;
  Random random_;
  Random reals_;
  std::vector<Parameter> size_keys_;
  std::vector<Parameter> other_keys_;
  Sizes defaults_;
};

}  // namespace

std::vector<Trial> trials_by_size(const std::vector<Parameter>& keys, const Settings& held,
                                  Tier tier, std::uint64_t seed) {
  constexpr std::size_t most_trials = 48;
  constexpr double most_elements = 1 << 22;
  Sizes defaults;
  for (const Parameter& key : keys) defaults.push_back(std::get<std::int64_t>(key.default_value));
  Random random(seed);
  std::vector<Sizes> candidates = quick_sizes(keys.size(), random);
  if (tier == Tier::large) {
    candidates = {defaults, defaults};
    for (std::int64_t& size : candidates.back()) size += random.between(1, 3);
  }
  // The reference's cost is unknown, so no size goes far past its default.
  std::set<std::pair<double, Settings>> by_size;
  for (const Sizes& sizes : candidates) {
    Settings input = held;
    input["seed"] = static_cast<std::int64_t>(seed);
    double product = 1;
    for (std::size_t key = 0; key < keys.size(); ++key) {
      const std::int64_t size = std::min(
          sizes[key],
          std::max(defaults[key] + 3, 3 * std::clamp<std::int64_t>(defaults[key], 11, 342)));
      if (input.emplace(keys[key].name, size).second) product *= static_cast<double>(size);
    }
    if (product <= most_elements || tier == Tier::large) by_size.emplace(product, input);
  }
  const std::vector<std::pair<double, Settings>> all(by_size.begin(), by_size.end());
  const std::size_t count = std::min(all.size(), most_trials);
  std::vector<Trial> trials;
  for (std::size_t step = 0; step < count; ++step) {
    trials.push_back({all[step * (all.size() - 1) / std::max<std::size_t>(count - 1, 1)].second});
    trials.back().is_sanitized = step == count / 4 || step == count / 2;
  }
  return trials;
}

std::vector<Trial> array_trials(const detail::ProblemEntry& problem, const Settings& held,
                                Tier tier, std::uint64_t seed) {
  return TrialMaker(problem, held, seed).make(tier);
}

}  // namespace histofw
