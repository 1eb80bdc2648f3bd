// How much rounding matters to each output. It is measured by running the reference again.
#pragma once

#include <vector>

#include "problem/answer_sizes.hpp"

namespace histofw {

struct Sensitivity {
  struct Block {
    // If each input moves by a small share of itself, the values move by that share of these.
    double movement = 0;
    double usual_movement = 0;  // the root mean square
    double own_error = 0;       // of the reference
    // The worst and the usual distance of the reference from its own run in f64.
    double reference_error = 0;
    double usual_reference_error = 0;
    bool is_deep = false;
    bool may_be_deep = false;
  };
  struct Output {
    // How many terms a value may sum, and one in a deep block.
    double terms = 1;
    double deep_terms = 1;
    // A usual block's two movements, over its size.
    double amplification = 1;
    double usual_amplification = 1;
    // A usual block's two errors of the reference. The second is over the block's size.
    double reference_error = 0;
    double usual_reference_share = 0;
    std::optional<double> reference_bias;
    bool may_cancel = false;  // so the terms may be as large as the movement
    bool jumps = false;       // so movement says nothing about rounding
    bool is_noise = false;    // the answer is no larger than its own rounding errors
  };

  // Runs the reference once for most problems, and once more if an array is long.
  static Sensitivity measure(const SolvedInput& input, const AnswerSizes& sizes);
  // A guess for another input of the same shape, which costs no run.
  Sensitivity scaled_to(const AnswerSizes& sizes) const;

  // These take more runs, so they wait until an answer is about to be refused.
  void add_own_error(const SolvedInput& input, const AnswerSizes& sizes);
  void add_more_nudges(const SolvedInput& input, const AnswerSizes& sizes);

  double most_terms() const;

  // In the order of AnswerSizes.
  std::vector<Output> outputs;
  std::vector<Block> blocks;
  double nudge = 0;  // the last share by which the inputs were moved
  bool has_own_error = false;
};

}  // namespace histofw
