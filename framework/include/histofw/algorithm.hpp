// The life cycle that every algorithm follows, whatever its workload.
#pragma once

#include <histofw/context.hpp>
#include <histofw/parameters.hpp>

#include <stdexcept>

namespace histofw {

// Throw this to skip a case that the algorithm cannot do. The message says why.
class Unsupported : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Call order: initialize (prepare (run finalize)+ release)+
// The host owns input and output. It waits for the devices after each call, so a call may return
// with work still queued. The input's values change between release and the next prepare.
template <class ProblemType>
class IAlgorithm {
 public:
  using Problem = ProblemType;
  using Shape = typename Problem::Shape;
  using Input = typename Problem::Input;
  using Output = typename Problem::Output;

  virtual ~IAlgorithm() = default;

  // Sees sizes and parameters, never data. Allocates, or throws Unsupported.
  virtual void initialize(const Shape&, const Parameters&, Context&) {}

  // All that must happen to the input before run: copies, pinning, reordering.
  // The input stays valid until release returns.
  virtual void prepare(const Input&, Context&) = 0;

  // Computes the answer from scratch, every time.
  virtual void run(Context&) = 0;

  // Writes the whole answer of the last run into the host's buffer, which is not zeroed.
  virtual void finalize(Output&, Context&) = 0;

  // Undoes what prepare did to the input, such as pinning it.
  virtual void release(Context&) {}
};

}  // namespace histofw
