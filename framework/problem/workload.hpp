// The seam between the framework and a problem. Every problem is a library that a judge loads.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "problem/instance.hpp"
#include "support/key.hpp"
#include "support/limit.hpp"
#include "support/precision.hpp"
#include "support/settings.hpp"

namespace histofw {

class FastReference;

// Which input to make.
struct InputSpec {
  Settings values;             // every key that applies, with at most one of `file` and `generate`
  std::filesystem::path path;  // a regular file with the contents of `file`; empty if generated
  // The file of each key `data` or data.NAME.
  std::map<std::string, std::filesystem::path> data = {};
  // Only in a judge.
  std::shared_ptr<FastReference> fast_reference = {};
  std::optional<int> device = {};  // for a problem in Python

  Parameters parameters() const { return Parameters(values); }
  bool is_generated() const { return !values.contains("file"); }
  // The file as the user named it, for messages.
  std::string file_name() const { return parameters().choice("file"); }
  // Empty if it is generated.
  std::optional<std::string> read_file() const;
  // All of them, by their keys.
  std::map<std::string, std::filesystem::path> files() const;
};

// The value of a key of `data`: FILE, or FILE.npz:MEMBER.
struct DataName {
  explicit DataName(const std::string& text);

  std::string file;
  std::string member;
};

enum class Tier { quick, large };

// A plugin may skip any kind of input but this one.
inline constexpr const char* ordinary_kind = "ordinary inputs";

// One input of the conformance suite.
struct Trial {
  Settings input;                        // keys left out take their defaults
  std::optional<std::string> file = {};  // the bytes of its input file, unless it is generated
  bool random_parameters = true;         // also try it with seeded random plugin parameters
  bool extreme_parameters = true;        // false for a long input, which tiny ones would slow
  std::string kind = ordinary_kind;      // for a summary of what a plugin skips
  bool is_sanitized = false;             // also runs under the slow tools that watch each access
};

struct WorkloadInfo {
  struct SolveParameter {
    std::string type_code;    // as detail::TypeCode writes it
    std::string declaration;  // such as "const float* in"
    bool is_constant = false;
  };

  std::string name;
  std::vector<Key> keys;
  std::vector<std::string> fact_names = {};  // the keys of Instance::facts(), which tables may use
  // What bounds Work::bytes on a GPU. Empty where memory is not the bound, on the host either.
  std::optional<Limit> device_limit = {};
  bool counts_float_operations = false;
  std::vector<SolveParameter> solve_parameters = {};
  // That of its coarsest array of floats, which a case allows unless it names another.
  std::optional<Precision> precision = {};
  // For a problem that reads a .npy as its `file`: the name by which --data means that.
  std::string array_of_file = {};
  // A .cu file beside the problem, if it names one, and its compiler flags.
  std::string gpu_reference = {};
  std::string gpu_reference_flags = {};
  // Its arrays are known only when an input is made, so it has no solve_parameters and no
  // precision.
  bool is_python = false;
  std::string suite = {};  // the public one whose format it is in, if any

  // Or else its solutions are plugin classes.
  bool takes_solve() const { return is_python || !solve_parameters.empty(); }
};

class Workload : public WorkloadInfo {
 public:
  explicit Workload(WorkloadInfo info) : WorkloadInfo(std::move(info)) {}
  virtual ~Workload() = default;

  // Sets defaults that depend on other keys, and throws UsageError for a mix that makes no sense.
  // `input` holds every key; `given` holds those that the user set.
  virtual void complete(Settings& /*input*/, const Settings& /*given*/) const {}
  // Replaces the defaults that the file itself contradicts, such as a sample type in its header, so
  // that a record says how it was read. Reads only the start of the file. Throws UsageError.
  virtual void complete_from_file(InputSpec& /*input*/, const Settings& /*given*/) const {}
  // Runs before any case: throws UsageError for what can be refused without building the input.
  virtual void check_input(const InputSpec& input) const = 0;
  // Smallest first, so that the first failure is the easiest to study.
  virtual std::vector<Trial> conformance_trials(Tier tier, std::uint64_t seed) const = 0;
  // The same with some keys held at the user's values, where the problem takes solutions.
  virtual std::vector<Trial> trials_with(const Settings& /*held*/, Tier tier,
                                         std::uint64_t seed) const {
    return conformance_trials(tier, seed);
  }

  // Where the front process found it.
  std::filesystem::path library;
  std::filesystem::path source;  // empty unless histofw compiled it
  bool is_built_in = false;
};

// A workload in the process that has loaded its library.
class LoadableWorkload : public Workload {
 public:
  using Workload::Workload;

  // Reads or generates the input. Throws UsageError for a malformed file.
  virtual std::unique_ptr<Instance> load(const InputSpec& input) const = 0;
};

Key file_key(std::string help);
Key generate_key(std::vector<std::string> generators, std::string help);
Key seed_key();

}  // namespace histofw

// For a problem that needs more than <histofw/problem.hpp> gives. It is weak so that a test program
// can link the code of several.
#define HISTOFW_WORKLOAD(Class)                                                           \
  extern "C" [[gnu::weak, gnu::visibility("default")]] const ::histofw::LoadableWorkload* \
  histofw_workload() {                                                                    \
    static const Class workload;                                                          \
    return &workload;                                                                     \
  }
