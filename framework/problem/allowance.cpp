#include "problem/allowance.hpp"

#include <limits>

#include "problem/number_types.hpp"

namespace histofw {
namespace {

// With more, one product may feed another, and a coarser precision would round it on the way.
bool has_two_float_inputs_at_most(const ArrayPlan& plan) {
  return std::ranges::count_if(plan.arrays, [](const detail::ArrayDeclaration& array) {
           return array.role != detail::Role::output && is_float(array.fields.front());
         }) <= 2;
}

}  // namespace

bool has_measured_allowance(const SolvedInput& input) {
  const ArrayPlan& plan = input.plan();
  // A tolerance was chosen for the usual values, unless it asks for equal ones.
  return !plan.has_own_check &&
         (!plan.rules.tolerance || (*plan.rules.tolerance > 0 && input.kind() != ValueKind::usual));
}

bool sums_are_exact(const SolvedInput& input, const AnswerSizes& sizes, Precision precision) {
  // A partial sum may be some times as large as any answer.
  const double most = 0.125 / rounding_of(std::min(precision, Precision::f32));
  return input.kind() == ValueKind::whole &&
         std::ranges::all_of(sizes.outputs, [&](const AnswerSizes::Output& output) {
           return output.is_whole && output.largest < most;
         });
}

Allowance::Allowance(const SolvedInput& input, const AnswerSizes& sizes,
                     const Sensitivity& sensitivity, Precision precision)
    : input_(input),
      sizes_(sizes),
      sensitivity_(sensitivity),
      precision_(precision),
      own_precision_(precision_of(input.plan()).value_or(precision)),
      is_exact_(sums_are_exact(input, sizes, precision)),
      rounds_coarsely_(precision > Precision::f32 &&
                       !(is_exact_ && own_precision_ <= Precision::f32 &&
                         has_two_float_inputs_at_most(input.plan()))),
      is_special_(is_special(input.kind()) || (input.kind() == ValueKind::whole && !is_exact_)) {}

Allowed Allowance::of(std::size_t output, std::size_t block) const {
  const AnswerSizes::Output& place = sizes_.outputs[output];
  const double tolerance = input_.plan().rules.tolerance.value_or(0);
  if (!has_measured_allowance(input_)) return {tolerance, place.mean};

  const Sensitivity::Output& measured = sensitivity_.outputs[output];
  const Sensitivity::Block& near = sensitivity_.blocks[block];
  // Sums are kept in f32 even where the precision is coarser.
  const Precision sums = std::min(precision_, Precision::f32);
  const double unit = rounding_of(sums) * (is_special_ ? 64 : 1);
  // Rounding errors add up as a random walk does: to about 0.3 roundings times the root of the
  // number of terms, in the poorest order.
  const double walk = std::sqrt(near.is_deep ? measured.deep_terms : measured.terms);
  // A few values give a poor measure of their movement.
  const double cancelling = !measured.may_cancel ? 0 : place.blocks() == 1 ? 6 : 2;

  Allowed allowed{std::max(unit * (256 + 8 * walk), tolerance), least_size(output, block)};
  allowed.rest = unit * (8 + cancelling * walk) * near.movement + 8 * near.own_error;
  if (measured.is_noise) allowed.rest += allowed.share * 8 * walk * sizes_.input_size;
  // An answer of zeros has no size of its own.
  if (place.largest == 0) allowed.rest += allowed.share * sizes_.input_size;
  // Only terms of one sign move an output so little. A running sum of those grows until it drops
  // the smallest ones whole, so it falls short by far more than a walk. `edges` is for outputs that
  // are no plain sums, and whose chains of additions are shorter than `walk` suggests.
  if (!is_exact_ && input_.kind() != ValueKind::edges && measured.usual_amplification * walk < 16) {
    allowed.shortfall_share =
        std::min(0.1 * std::pow(rounding_of(sums) * walk * walk, 1.5), 0.002) *
        (input_.kind() == ValueKind::usual ? 1 : 4);
  }
  // Only a method such as an FFT rounds at all here, and far less than one term.
  if (is_exact_) {
    allowed.share = 32 * unit;
    allowed.rest = 0.125;
  }

  // The result may be stored the other way, and a GPU may flush the tiniest values to zero.
  const detail::Field& field = input_.plan().arrays[place.array].fields[place.field];
  with_float_type(field, [&]<class T>(T) {
    using Limits = std::numeric_limits<T>;
    if (rounding_of(field) > rounding_of(precision_)) allowed.stored_share = Limits::epsilon();
    allowed.rest += 2.0 * (Limits::min() < 1e-30 ? Limits::min() : Limits::denorm_min());
  });
  // Another order of the same arithmetic errs about as much as the reference, but in other places.
  const bool is_coarse = own_precision_ > Precision::f32;
  allowed.like_reference = (is_coarse ? 4 : 8) * near.reference_error;
  allowed.usually_like_reference = (is_coarse ? 2 : 3) * near.usual_reference_error;
  if (rounds_coarsely_) add_coarse_roundings(allowed, output, block);
  return allowed;
}

std::optional<double> Allowance::most_bias(std::size_t output) const {
  if (precision_ != Precision::bf16 || own_precision_ != precision_ ||
      sensitivity_.outputs.empty() || sizes_.outputs[output].is_short())
    return std::nullopt;
  const std::optional<double> own = sensitivity_.outputs[output].reference_bias;
  return own ? std::optional(2 * rounding_of(precision_) + 2 * *own) : std::nullopt;
}

// A small value may be the difference of large ones, or come from an FFT. So it may be as far off
// as its neighbours, or as the output's usual values where the inputs are that large too.
double Allowance::least_size(std::size_t output, std::size_t block) const {
  const AnswerSizes::Output& place = sizes_.outputs[output];
  const double own = sizes_.blocks[block];
  if (input_.kind() != ValueKind::usual) return std::max({own, place.mean, place.root_mean_square});
  const bool is_spread = own == 0 || place.blocks() == 1 || sensitivity_.blocks[block].is_deep;
  const double around = is_spread ? std::max(own, place.usual_block) : own;
  return std::max(own, std::min(place.mean, std::max(8 * around, sizes_.input_size)));
}

void Allowance::add_coarse_roundings(Allowed& allowed, std::size_t output,
                                     std::size_t block) const {
  const Sensitivity::Block& near = sensitivity_.blocks[block];
  // Inputs that are f8 already need no rounding, and no tensor core sums in f8.
  const double unit =
      rounding_of(own_precision_ == Precision::f8 ? std::min(precision_, Precision::bf16)
                                                  : precision_) *
      (is_special_ ? 4 : 1);
  allowed.coarse_share = 4 * unit;
  allowed.coarse_rest = unit * (allowed.least_size + 3 * near.movement);
  if (precision_ == Precision::f16) allowed.rest += std::min(0x1p-24, allowed.least_size / 16);
  const auto count = static_cast<double>(sizes_.outputs[output].count);
  if (is_special_ || count < 64) return;
  // Tensor cores cut a float off at TF32, which costs more than rounding it.
  const bool may_cut_off = own_precision_ <= Precision::f32 && precision_ <= Precision::f16;
  // The average of a few values is less sure.
  allowed.usual_share =
      unit * (may_cut_off ? 1.6 : 1.1) * std::max(1.0, 0.75 + 8 / std::sqrt(count));
  allowed.usual_size = std::max(near.usual_movement, allowed.least_size / 4);
}

}  // namespace histofw
