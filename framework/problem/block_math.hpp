// What the check computes from one block of neighbouring values. The host and a GPU run this same
// code. `Values` gives a number as a double with [], and its bytes with bits().
#pragma once

#include <cmath>
#include <cstdint>

#ifdef __CUDACC__
#define HISTOFW_ANYWHERE __host__ __device__
#else
#define HISTOFW_ANYWHERE
#endif

namespace histofw {

// A kernel cannot call std::max and std::min.
HISTOFW_ANYWHERE inline double larger_of(double one, double other) {
  return one < other ? other : one;
}
HISTOFW_ANYWHERE inline double smaller_of(double one, double other) {
  return other < one ? other : one;
}

// The size of a block's larger values. One or two huge ones do not raise it.
class BlockSize {
 public:
  HISTOFW_ANYWHERE void add(double size) {
    if (!(size > third_)) return;
    third_ = smaller_of(size, second_);
    second_ = smaller_of(larger_of(size, second_), first_);
    first_ = larger_of(size, first_);
  }
  HISTOFW_ANYWHERE double among(std::uint64_t length) const {
    return length < 16 ? first_ : third_;
  }
  HISTOFW_ANYWHERE double largest() const { return first_; }

 private:
  double first_ = 0;
  double second_ = 0;
  double third_ = 0;
};

struct BlockSums {
  double size = 0;
  double sum = 0;
  double squares = 0;
  double largest = 0;
  bool is_whole = true;
};

// A value of the size `none` or more counts as 0.
template <class Values>
HISTOFW_ANYWHERE BlockSums sums_in(const Values& values, std::uint64_t begin, std::uint64_t end,
                                   double none) {
  BlockSums sums;
  BlockSize block_size;
  for (std::uint64_t at = begin; at < end; ++at) {
    const double value = std::abs(values[at]);
    const double size = value < none ? value : 0;
    block_size.add(size);
    sums.sum += size;
    sums.squares += size * size;
    sums.is_whole = sums.is_whole && size == std::floor(size);
  }
  sums.size = block_size.among(end - begin);
  sums.largest = block_size.largest();
  return sums;
}

// By which share all the values are too large or too small together. Roundings cancel in this.
struct Bias {
  HISTOFW_ANYWHERE void add(double error, double right) {
    along += error * right;
    scatter += error * right * error * right;
    energy += right * right;
  }
  void append(const Bias& more) {
    along += more.along;
    scatter += more.scatter;
    energy += more.energy;
  }
  double share() const { return energy > 0 ? along / energy : 0; }
  // What chance explains.
  double noise() const { return energy > 0 ? 4 * std::sqrt(scatter) / energy : 0; }

  double along = 0;
  double scatter = 0;
  double energy = 0;
};

// How a block of another answer differs from the right one.
struct BlockShift {
  double size;
  double root_mean_square;
  double largest;
  Bias bias;
  std::uint32_t changed;
  bool has_negative;
  bool has_positive;
};

// The mean of two other answers, which may be the same one. The result is divided by `share`.
template <class Values>
HISTOFW_ANYWHERE BlockShift shift_in(const Values& right, const Values& first, const Values& second,
                                     std::uint64_t begin, std::uint64_t end, double share) {
  const double weight = 0.5 / share;
  const auto moved = [&](std::uint64_t at) {
    const double value = right[at];
    const double size = std::abs((first[at] - value) * weight + (second[at] - value) * weight);
    return size < HUGE_VAL ? size : 0;
  };
  BlockShift shift{};
  BlockSize block_size;
  for (std::uint64_t at = begin; at < end; ++at) {
    const double size = moved(at);
    const double value = right[at];
    const double other = second[at];
    block_size.add(size);
    // One huge value need not loosen its neighbours, unless its own size fails to cover it.
    shift.size = larger_of(shift.size, size > 2.5 * std::abs(value) ? size : 0);
    shift.changed += size > 0;
    if (std::abs(other - value) < HUGE_VAL) shift.bias.add(other - value, value);
    shift.has_negative |= smaller_of(value, other) < 0;
    shift.has_positive |= larger_of(value, other) > 0;
  }
  shift.size = larger_of(shift.size, block_size.among(end - begin));
  shift.largest = block_size.largest();
  if (!(shift.size >= 0x1p-1022)) return shift;
  double squares = 0;
  const double scale = 1 / shift.size;
  for (std::uint64_t at = begin; at < end; ++at) {
    const double size = moved(at) * scale;
    squares += smaller_of(size * size, 1);
  }
  shift.root_mean_square = shift.size * std::sqrt(squares / static_cast<double>(end - begin));
  return shift;
}

// How far the floats of one block may be from the right ones.
struct Allowed {
  // The worst error.
  HISTOFW_ANYWHERE double at(double actual, double expected) const {
    const double size = std::abs(expected);
    return fine(size) + coarse_share * size + coarse_rest + like_reference +
           (std::abs(actual) < size ? shortfall_share * size : 0);
  }
  // What the errors of many values must stay below on average, where `usual_share` is not 0.
  HISTOFW_ANYWHERE double usually_at(double size) const {
    return fine(size) + larger_of(usual_share * std::sqrt(size * size + usual_size * usual_size),
                                  usually_like_reference);
  }
  HISTOFW_ANYWHERE double fine(double size) const {
    return share * larger_of(size, least_size) + stored_share * size + rest;
  }

  // For arithmetic in f32 or f64, and for storing the result.
  double share = 0;
  double least_size = 0;
  double stored_share = 0;
  double rest = 0;
  // For a few roundings to a coarser precision.
  double coarse_share = 0;
  double coarse_rest = 0;
  double usual_share = 0;
  double usual_size = 0;
  // What a value may lose besides, if it falls short of the right size.
  double shortfall_share = 0;
  // For erring as the reference itself does, where its run in f64 has shown that.
  double like_reference = 0;
  double usually_like_reference = 0;
};

struct Differences {
  static constexpr std::uint64_t most_shown = 5;

  HISTOFW_ANYWHERE void add_wrong(std::uint64_t at, bool is_unwritten) {
    unwritten += is_unwritten;
    if (wrong < most_shown) first_wrong[wrong] = at;
    ++wrong;
  }

  void append(const Differences& later) {
    for (std::uint64_t at = 0; at < later.wrong && wrong + at < most_shown; ++at)
      first_wrong[wrong + at] = later.first_wrong[at];
    wrong += later.wrong;
    unwritten += later.unwritten;
    error = larger_of(error, later.error);
    relative_error = larger_of(relative_error, later.relative_error);
    squares += later.squares;
    bias.append(later.bias);
  }

  std::uint64_t wrong = 0;
  std::uint64_t unwritten = 0;
  double error = 0;
  double relative_error = 0;
  double squares = 0;  // of each error over its usual allowance
  Bias bias;
  std::uint64_t first_wrong[most_shown] = {};
};

// How a solution's numbers are taken.
struct Reading {
  bool are_floats;
  std::uint64_t poison;  // the bits of a number that nothing wrote
  double factor;         // not 1 to try the check itself on a wrong answer
  bool may_skip_equals;  // false where right values count too
};

template <class Values>
HISTOFW_ANYWHERE Differences differences_in(const Values& actual, const Values& expected,
                                            std::uint64_t begin, std::uint64_t end,
                                            const Reading& reading, const Allowed& allowed) {
  Differences found;
  for (std::uint64_t at = begin; at < end && !reading.are_floats; ++at) {
    if ((reading.factor == 0 ? 0 : actual.bits(at)) == expected.bits(at)) continue;
    found.error = found.relative_error = HUGE_VAL;
    found.add_wrong(at, actual.bits(at) == reading.poison);
  }
  for (std::uint64_t at = begin; at < end && reading.are_floats; ++at) {
    const double is = actual[at] * reading.factor;
    const double should = expected[at];
    const double size = std::abs(should);
    const double error = std::abs(is - should);
    if (!(error < HUGE_VAL)) {
      if (is == should || (std::isnan(is) && std::isnan(should))) continue;
      found.error = found.relative_error = HUGE_VAL;
      found.add_wrong(at, actual.bits(at) == reading.poison);
      continue;
    }
    const double most = allowed.at(is, should);
    if (error > found.error * most) found.error = error / most;
    if (error > most) {
      found.relative_error =
          larger_of(found.relative_error, error / larger_of(size, allowed.least_size));
      found.add_wrong(at, actual.bits(at) == reading.poison);
    }
    if (allowed.usual_share == 0) continue;
    const double share = smaller_of(error, most) / allowed.usually_at(size);
    found.squares += share * share;
    found.bias.add(is - should, should);
  }
  return found;
}

}  // namespace histofw
