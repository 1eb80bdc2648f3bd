// The probes of a problem in C++: its reference runs again, on changed copies of the input.
#include <cmath>

#include "problem/answer_sizes.hpp"
#include "problem/child_process.hpp"
#include "problem/number_types.hpp"
#include "problem/rerun.hpp"
#include "support/phase_page.hpp"

namespace histofw {
namespace {

// Every function gives nothing if the reference does not take the change.
class Prober {
 public:
  Prober(const ArrayInput& input, const AnswerSizes& sizes)
      : input_(input), plan_(input.plan()), sizes_(sizes) {}

  Shifts nudge(double share, std::uint64_t seed, int rounding) const {
    const auto factor = [share](double number, Random& random) {
      // A whole number is exact in any arithmetic, and may be an index or a mask.
      if (std::abs(number) <= 1 << 16 && number == static_cast<int>(number)) return 1.0;
      return 1 + share * (static_cast<double>(random.next() >> 63) * 2 - 1);
    };
    return measured_by([&](std::span<BlockShift> shifts) {
      const Rerun rerun(
          input_,
          [&](std::size_t array, const detail::Field& field, Bytes values) {
            if (is_float(field))
              scale_numbers(plan_.arrays[array], field, values, seed << 16 | array, factor);
          },
          rounding);
      require_same_counts(rerun);
      compare(rerun, rerun, share, shifts);
    });
  }

  Shifts halve_a_few() const {
    return measured_by([&](std::span<BlockShift> shifts) {
      const Rerun rerun(input_, [&](std::size_t array, const detail::Field& field, Bytes values) {
        if (!plan_.may_halve(array, field)) return;
        const FieldNumbers numbers(plan_.arrays[array], field, values);
        Random random(array, field.offset);
        for (std::uint64_t run = 0; run < element_count(plan_.arrays[array]) / Probe::sparse_stride;
             ++run) {
          // A scan's first sums are short, and stay as they are.
          const std::uint64_t at =
              run * Probe::sparse_stride +
              (run == 0 ? Probe::sparse_stride - 1 : random.below(Probe::sparse_stride));
          numbers.write(at, std::array{numbers[at] / 2});
        }
      });
      compare(rerun, rerun, 1, shifts);
    });
  }

  // Rounding up and rounding down drift apart alike. Their mean is then about as far from the
  // answer as the answer is from the truth.
  Shifts round_otherwise() const {
    if (input_.fast_reference()) return std::nullopt;
    return measured_by([&](std::span<BlockShift> shifts) {
      const Rerun down(input_, {}, FE_DOWNWARD);
      compare(down, down, 1, shifts);
      if (!differs_by_more_than_storing(shifts)) return;
      const Rerun up(input_, {}, FE_UPWARD);
      compare(down, up, 1, shifts);
    });
  }

 private:
  Shifts measured_by(const std::function<void(std::span<BlockShift>)>& task) const {
    announce_phase(Phase::measuring_allowance);
    // A child process cannot use its parent's GPU.
    Shifts shifts =
        input_.fast_reference()
            ? in_this_process(task)
            : values_from_child<BlockShift>(sizes_.blocks.size(), 5 + 5 * input_.seconds(), task);
    announce_phase(Phase::check);
    return shifts;
  }

  Shifts in_this_process(const std::function<void(std::span<BlockShift>)>& task) const {
    std::vector<BlockShift> shifts(sizes_.blocks.size());
    try {
      task(shifts);
    } catch (const std::runtime_error&) {
      return std::nullopt;
    }
    return shifts;
  }

  bool differs_by_more_than_storing(std::span<BlockShift> shifts) const {
    for (const FloatOutput& output : sizes_.outputs) {
      const double unit = rounding_of(plan_.arrays[output.array].fields[output.field]);
      for (std::size_t at = 0; at < output.blocks(); ++at) {
        if (output.blocks_in(shifts)[at].root_mean_square >
            4 * unit * std::max(output.blocks_in(sizes_.blocks)[at], 0.0))
          return true;
      }
    }
    return false;
  }

  // If a count has changed, the values have moved to other places and cannot be compared.
  void require_same_counts(const Rerun& rerun) const {
    for (std::size_t index = 0; index < plan_.arrays.size(); ++index) {
      const detail::ArrayDeclaration& array = plan_.arrays[index];
      if (array.role != detail::Role::input && element_count(array) == 1 &&
          !is_float(array.fields.front()) &&
          !std::ranges::equal(rerun.answer(index), input_.expected(index)))
        throw std::runtime_error("another count");
    }
  }

  void compare(const Rerun& first, const Rerun& second, double share,
               std::span<BlockShift> shifts) const {
    sizes_.find_shifts(input_, first.outputs(), second.outputs(), share, shifts);
  }

  const ArrayInput& input_;
  const ArrayPlan& plan_;
  const AnswerSizes& sizes_;
};

}  // namespace

Shifts ArrayInput::probe(const Probe& how, const AnswerSizes& sizes) const {
  const Prober prober(*this, sizes);
  if (how.kind == Probe::Kind::nudge) return prober.nudge(how.share, how.seed, how.rounding);
  if (how.kind == Probe::Kind::halve_a_few) return prober.halve_a_few();
  return how.kind == Probe::Kind::round_otherwise ? prober.round_otherwise() : std::nullopt;
}

}  // namespace histofw
