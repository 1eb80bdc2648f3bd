// The memory that the judge shares with a worker for one input, and what it does there around a
// run.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "judge/returned_arrays.hpp"
#include "problem/array_input.hpp"
#include "problem/instance.hpp"
#include "support/precision.hpp"
#include "worker/messages.hpp"

namespace histofw {

class Stage {
 public:
  virtual ~Stage() = default;

  virtual const Instance& instance() const = 0;
  // Of the input as given.
  virtual const std::string& checksum() const = 0;
  // Made on first use. It is this stage itself if there is no smaller input.
  virtual Stage& part(Instance::Part /*purpose*/) { return *this; }

  // Whether the solution has phases of its own, so that one prepare may serve several runs.
  virtual bool has_phases() const = 0;
  // Whether new values take as long as the given ones. Random values do not stand in for a file's.
  virtual bool can_time_new_values() const { return true; }

  // Goes back to the given input. False if a solution has left it changed.
  virtual bool reset(bool verifies) = 0;
  // The arrays of a `solve` lie on `device`, if it is set.
  virtual Handout hand_out(std::optional<int> device) = 0;

  // Says why a compiled solution cannot be called, where only the input shows that.
  virtual std::optional<std::string> misfit_of(const Calling& /*calling*/) const {
    return std::nullopt;
  }
  // Before a case's first run.
  virtual void allow(std::optional<Precision> /*precision*/) {}
  // Of the case's answers to the given input, or of its wrong answer.
  virtual std::optional<Accuracy> accuracy() const { return std::nullopt; }

  // So that a solution finds nothing there of an earlier pass, nor an input before its time.
  virtual void wipe() { poison_output(); }

  // Before a solution's object is made: shares the constant inputs, and no other. False if there
  // are none.
  virtual bool put_constants() { return false; }

  // Makes new values, as far as that can be done outside the shared memory.
  virtual void draw(std::uint64_t secret) = 0;
  // The same with values that would show a term that a long sum has lost. False if there is no need
  // or no way.
  virtual bool draw_for_lost_terms(std::uint64_t /*secret*/) { return false; }
  // These choose what the next put_input() brings.
  virtual void choose_given() = 0;
  virtual void choose_new() = 0;
  // Any values that the solution has seen, for a pass whose answer is not judged.
  virtual void choose_old() { choose_given(); }
  // Whether that differs from the given input. A problem's own fill need not be random.
  virtual bool is_new() const = 0;
  // False if a solution could know the answer of the pass that is judged from an earlier process.
  virtual bool rules_out_remembering() const { return true; }
  // The input keys with which a user can have those values again. Empty if there are none.
  virtual Settings keys_of_new() const { return {}; }

  // Around a run. Those that give a number have copied to or from a GPU for so many milliseconds.
  virtual void poison_output() = 0;
  // Throws CaseEnded if the solution has changed its input.
  virtual double put_input() = 0;
  virtual double fetch_output(const ReturnedArrays& /*returned*/) { return 0; }
  // Whether fetch_output() takes the answer out of the solution's reach.
  virtual bool judges_a_copy() const { return false; }
  // What the solution has done outside its output, or left undone.
  virtual std::optional<std::string> find_damage() = 0;
  // What is wrong with the output: a first line, then details.
  virtual std::optional<std::string> find_fault() = 0;
  // After the last pass. Throws CaseEnded if the solution has changed its input.
  virtual void expect_same_input() {}

  // Of an output that has just passed.
  virtual std::string answer() const { return {}; }
  virtual void save(const File& file) const = 0;

  std::map<std::string, std::string> warnings;  // for the record of every case on it
};

std::unique_ptr<Stage> make_plugin_stage(std::unique_ptr<PluginInstance> instance);
// `secret` makes the first new input. `tests_check` tries the problem's check on wrong answers.
std::unique_ptr<Stage> make_array_stage(std::unique_ptr<ArrayInput> given, std::uint64_t secret,
                                        bool tests_check);

class PythonInput;
std::unique_ptr<Stage> make_python_stage(std::unique_ptr<PythonInput> input, bool tests_check);

}  // namespace histofw
