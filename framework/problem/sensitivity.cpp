#include "problem/sensitivity.hpp"

#include <cmath>

#include "problem/number_types.hpp"

namespace histofw {
namespace {

// Past this, rounding always in one direction drifts too far to say anything of the usual rounding.
constexpr double most_terms_for_directed_rounding = 1 << 17;

// The median over an output's blocks of `above` over `below`. Blocks with neither are left out.
double usual_ratio(const FloatOutput& output, const std::function<double(std::size_t)>& above,
                   const std::function<double(std::size_t)>& below) {
  std::vector<double> ratios;
  for (std::size_t at = output.first_block; at < output.first_block + output.blocks(); ++at) {
    if (above(at) > 0 || below(at) > 0) ratios.push_back(std::min(above(at) / below(at), 1e30));
  }
  return median_or_zero(std::move(ratios));
}

class SensitivityMeter {
 public:
  SensitivityMeter(const SolvedInput& input, const AnswerSizes& sizes)
      : input_(input), plan_(input.plan()), sizes_(sizes) {
    found_.outputs.resize(sizes.outputs.size());
    found_.blocks.resize(sizes.blocks.size());
  }

  Sensitivity measure() && {
    count_terms();
    follow_nudges();
    if (const Shifts errors = input_.probe({Probe::Kind::in_f64}, sizes_)) take_errors(*errors);
    const double unit = rounding_of(std::min(*precision_of(plan_), Precision::f32));
    for (std::size_t index = 0; index < sizes_.outputs.size(); ++index) {
      Sensitivity::Output& output = found_.outputs[index];
      const auto over_size = [&](double Sensitivity::Block::*member) {
        return over_sizes(index, [&](std::size_t at) { return found_.blocks[at].*member; });
      };
      output.amplification = over_size(&Sensitivity::Block::movement);
      output.usual_amplification = over_size(&Sensitivity::Block::usual_movement);
      output.is_noise = 4 * unit * output.amplification +
                            over_size(&Sensitivity::Block::own_error) +
                            output.usual_reference_share >=
                        0.25;
    }
    return std::move(found_);
  }

 private:
  double over_sizes(std::size_t output, const std::function<double(std::size_t)>& amount) const {
    return usual_ratio(sizes_.outputs[output], amount,
                       [&](std::size_t at) { return sizes_.blocks[at]; });
  }

  // The extents give the most terms that an output could have. Where that is many, a run shows
  // which outputs really have them.
  void count_terms() {
    double most = 1;
    double inputs = 1;
    double halvable = 0;
    double fewest_outputs = HUGE_VAL;
    double most_outputs = 1;
    for (std::size_t index = 0; index < plan_.arrays.size(); ++index) {
      const detail::ArrayDeclaration& array = plan_.arrays[index];
      const double count = std::max(static_cast<double>(element_count(array)), 1.0);
      if (array.role != detail::Role::input) {
        fewest_outputs = std::min(fewest_outputs, count);
        most_outputs = std::max(most_outputs, count);
      }
      if (array.role == detail::Role::output) continue;
      inputs = std::max(inputs, count);
      if (plan_.may_halve(index, array.fields.front())) halvable = std::max(halvable, count);
      for (const std::int64_t extent : array.extents)
        most = std::max(most, static_cast<double>(extent));
    }
    most = std::max(most, inputs / fewest_outputs);
    const double stated = plan_.rules.operations / 2 / most_outputs;

    bool is_in_doubt = false;
    for (std::size_t index = 0; index < sizes_.outputs.size(); ++index) {
      Sensitivity::Output& output = found_.outputs[index];
      output.deep_terms = std::max(most, stated);
      output.terms = std::max({inputs / static_cast<double>(sizes_.outputs[index].count), stated,
                               static_cast<double>(Probe::sparse_stride)});
      is_in_doubt = is_in_doubt || output.deep_terms > 4 * output.terms;
    }
    const Shifts shifts = is_in_doubt && 2 * halvable >= most
                              ? input_.probe({Probe::Kind::halve_a_few}, sizes_)
                              : std::nullopt;
    for (std::size_t index = 0; index < sizes_.outputs.size(); ++index) {
      const FloatOutput& place = sizes_.outputs[index];
      Sensitivity::Output& output = found_.outputs[index];
      output.deep_terms = std::min(output.deep_terms, plan_.most_terms);
      output.terms = shifts ? std::min(output.terms, output.deep_terms) : output.deep_terms;
      std::uint64_t changed = 0;
      for (std::size_t at = 0; shifts && at < place.blocks(); ++at)
        changed += place.blocks_in(*shifts)[at].changed;
      for (std::size_t at = place.first_block; at < place.first_block + place.blocks(); ++at) {
        Sensitivity::Block& block = found_.blocks[at];
        block.may_be_deep =
            shifts ? (*shifts)[at].changed > 0 : output.terms > 4 * Probe::sparse_stride;
        block.is_deep = block.may_be_deep && (!shifts || 2 * changed >= place.count);
      }
    }
  }

  // The first is large, so that a jump in the answer, as at the edge of a bin, counts for little.
  // The last is about one rounding.
  std::vector<double> nudges() const {
    switch (*precision_of(plan_)) {
      case Precision::f64:
        return {0x1p-8, 0x1p-14, 0x1p-30, 0x1p-50};
      case Precision::f32:
        return {0x1p-8, 0x1p-14, 0x1p-22};
      case Precision::f16:
        return {0x1p-7};
      case Precision::bf16:
        return {0x1p-5};
      default:
        return {0x1p-3};
    }
  }

  // An output that moves far is nudged again by less. If the two agree, its terms cancel. If not,
  // it jumps, or the first nudge was too large for it.
  void follow_nudges() {
    const std::size_t count = sizes_.outputs.size();
    std::vector<bool> is_open(count, true);
    std::vector<bool> was_shaken(count, false);
    std::vector<bool> rounds_badly(count, false);
    const std::vector<double> shares = nudges();
    for (std::size_t step = 0; step < shares.size() && std::ranges::count(is_open, true); ++step) {
      // Rounding the other way in the same run shows a reference whose own error is large.
      const bool is_directed = step == 0 && found_.most_terms() <= most_terms_for_directed_rounding;
      const Shifts shifts = input_.probe(
          {Probe::Kind::nudge, shares[step], 0, is_directed ? FE_TOWARDZERO : FE_TONEAREST},
          sizes_);
      if (!shifts) return step == 0 ? assume_own_size() : void();
      found_.nudge = shares[step];
      const auto moved = [&](std::size_t at) { return (*shifts)[at].size; };
      for (std::size_t index = 0; index < count; ++index) {
        if (!is_open[index]) continue;
        const double amplification = over_sizes(index, moved);
        const double change = usual_ratio(sizes_.outputs[index], moved, [&](std::size_t at) {
          return found_.blocks[at].movement;
        });
        const bool is_smooth =
            step == 0 ? amplification <= 8 || shares.size() == 1 : change > 1.0 / 3 && change < 3;
        take(index, *shifts);
        is_open[index] = !is_smooth && amplification > 8;
        // Where even the last nudge was too large, this one is the better measure.
        found_.outputs[index].jumps = !is_smooth && step > 0 && !was_shaken[index];
        was_shaken[index] = amplification * shares[step] >= 0.25;
        rounds_badly[index] = !is_smooth && (rounds_badly[index] || was_shaken[index]);
      }
    }
    if (std::ranges::count(rounds_badly, true) > 0) found_.add_own_error(input_, sizes_);
    for (std::size_t index = 0; index < count; ++index) {
      const auto blocks = sizes_.outputs[index].blocks_in(found_.blocks);
      // A reference that never rounds only chooses among its inputs.
      const bool only_chooses = is_open[index] && found_.has_own_error &&
                                std::ranges::none_of(blocks, &Sensitivity::Block::own_error);
      found_.outputs[index].jumps |= only_chooses;
      if (!found_.outputs[index].jumps) continue;
      for (Sensitivity::Block& block : blocks) block.movement = block.usual_movement = 0;
    }
  }

  void take(std::size_t index, const std::vector<BlockShift>& shifts) {
    const FloatOutput& place = sizes_.outputs[index];
    for (std::size_t at = place.first_block; at < place.first_block + place.blocks(); ++at) {
      found_.blocks[at].movement = shifts[at].size;
      found_.blocks[at].usual_movement = shifts[at].root_mean_square;
    }
    // Many values of one sign are no sums that cancel. They move far as an exponential does.
    found_.outputs[index].may_cancel =
        place.blocks() == 1 ||
        (std::ranges::any_of(place.blocks_in(shifts), &BlockShift::has_negative) &&
         std::ranges::any_of(place.blocks_in(shifts), &BlockShift::has_positive));
  }

  // A block with few values that are not zero may err little by chance, so it gets the usual error.
  void take_errors(const std::vector<BlockShift>& errors) {
    for (std::size_t index = 0; index < sizes_.outputs.size(); ++index) {
      const FloatOutput& place = sizes_.outputs[index];
      Sensitivity::Output& output = found_.outputs[index];
      std::vector<double> largest;
      Bias bias;
      for (const BlockShift& error : place.blocks_in(errors)) {
        if (error.largest > 0) largest.push_back(error.largest);
        bias.append(error.bias);
      }
      output.reference_bias = std::abs(bias.share());
      output.reference_error = median_or_zero(std::move(largest));
      output.usual_reference_share =
          over_sizes(index, [&](std::size_t at) { return errors[at].root_mean_square; });
      for (std::size_t at = place.first_block; at < place.first_block + place.blocks(); ++at) {
        found_.blocks[at].reference_error = std::max(errors[at].largest, output.reference_error);
        found_.blocks[at].usual_reference_error = errors[at].root_mean_square;
      }
    }
  }

  void assume_own_size() {
    for (std::size_t at = 0; at < found_.blocks.size(); ++at)
      found_.blocks[at].movement = found_.blocks[at].usual_movement = sizes_.blocks[at];
  }

  const SolvedInput& input_;
  const ArrayPlan& plan_;
  const AnswerSizes& sizes_;
  Sensitivity found_;
};

}  // namespace

Sensitivity Sensitivity::measure(const SolvedInput& input, const AnswerSizes& sizes) {
  return sizes.outputs.empty() ? Sensitivity() : SensitivityMeter(input, sizes).measure();
}

Sensitivity Sensitivity::scaled_to(const AnswerSizes& sizes) const {
  Sensitivity guess = *this;
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    const FloatOutput& place = sizes.outputs[index];
    // An answer that is large here may have been near zero there by chance.
    const double most = place.blocks() == 1 && !outputs[index].is_noise ? 2 : HUGE_VAL;
    for (std::size_t at = place.first_block; at < place.first_block + place.blocks(); ++at) {
      Block& block = guess.blocks[at];
      block.movement = std::min(outputs[index].amplification, most) * sizes.blocks[at];
      block.usual_movement = std::min(outputs[index].usual_amplification, most) * sizes.blocks[at];
      block.own_error = 0;
      block.reference_error = outputs[index].reference_error;
      block.usual_reference_error =
          std::min(outputs[index].usual_reference_share * sizes.blocks[at], block.reference_error);
    }
  }
  return guess;
}

void Sensitivity::add_own_error(const SolvedInput& input, const AnswerSizes& sizes) {
  if (has_own_error || most_terms() > most_terms_for_directed_rounding) return;
  const Shifts shifts = input.probe({Probe::Kind::round_otherwise}, sizes);
  has_own_error = shifts.has_value();
  for (std::size_t at = 0; shifts && at < blocks.size(); ++at)
    blocks[at].own_error = (*shifts)[at].size;
}

void Sensitivity::add_more_nudges(const SolvedInput& input, const AnswerSizes& sizes) {
  for (Block& block : blocks) block.is_deep = block.may_be_deep;
  for (std::uint64_t seed = 1; seed <= 3 && nudge > 0; ++seed) {
    const Shifts shifts = input.probe({Probe::Kind::nudge, nudge, seed}, sizes);
    for (std::size_t index = 0; shifts && index < outputs.size(); ++index) {
      const FloatOutput& place = sizes.outputs[index];
      if (outputs[index].jumps) continue;
      for (std::size_t at = place.first_block; at < place.first_block + place.blocks(); ++at)
        blocks[at].movement = std::max(blocks[at].movement, (*shifts)[at].size);
    }
  }
}

double Sensitivity::most_terms() const {
  const bool has_deep = std::ranges::any_of(blocks, &Block::is_deep);
  double most = 0;
  for (const Output& output : outputs)
    most = std::max(most, has_deep ? output.deep_terms : output.terms);
  return most;
}

}  // namespace histofw
