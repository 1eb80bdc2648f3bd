// What a worker is asked, and what it answers. Once it has loaded a solution, each answer is only a
// claim.
#pragma once

#include <histofw/detail/problem_host.hpp>
#include <histofw/plugin_info.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

#include "results/record.hpp"
#include "support/host_buffer.hpp"
#include "worker/gpu/arrays.hpp"
#include "worker/gpu/gpu.hpp"
#include "worker/protocol.hpp"

namespace histofw::detail {
inline auto fields(ArrayDeclaration& it) {
  return std::tie(it.name, it.role, it.extents, it.element_size, it.fields);
}
}  // namespace histofw::detail

namespace histofw {

struct Description {
  std::string workload;
  PluginInfo info;

  auto fields() { return std::tie(workload, info); }
};

struct DescribePlugin {
  using Reply = Description;
  std::filesystem::path library;

  auto fields() { return std::tie(library); }
};

// A struct's bytes, in which each pointer is replaced by a place in one of a Handout's regions.
struct PortableStruct {
  struct Pointer {
    std::size_t at;  // in the struct
    std::size_t region;
    std::size_t offset;
  };
  std::vector<std::byte> bytes;
  std::vector<Pointer> pointers;

  auto fields() { return std::tie(bytes, pointers); }
};

struct PluginLayout {
  struct InputMemory {
    std::size_t region;
    std::size_t offset;
    std::size_t bytes;
  };
  PortableStruct shape;
  PortableStruct input;
  PortableStruct output;
  std::vector<InputMemory> input_memory;
  bool is_pinned = false;

  auto fields() { return std::tie(shape, input, output, input_memory, is_pinned); }
};

// The arrays of a plain `solve`, which all lie in one region.
struct ArrayLayout {
  // Before and after each array.
  static constexpr std::size_t guard_bytes = 16 << 10;
  struct Slot {
    detail::Role role;
    std::size_t offset;
    std::size_t bytes;
  };
  struct Argument {
    std::optional<std::size_t> slot;  // or else it is a value:
    std::vector<std::byte> bytes;
    std::string type_code;

    auto fields() { return std::tie(slot, bytes, type_code); }
  };
  std::vector<Slot> slots;
  std::vector<Argument> arguments;
  bool is_on_device = false;
  std::vector<std::size_t> constants = {};  // slots that are filled once, before Initialize
  // For a solution in Python. The second is empty unless the problem is in Python too.
  std::vector<detail::ArrayDeclaration> declarations = {};
  std::string python_call = {};

  bool is_constant(std::size_t slot) const { return std::ranges::count(constants, slot) > 0; }
  auto fields() {
    return std::tie(slots, arguments, is_on_device, constants, declarations, python_call);
  }
};

// All that a worker learns of one input: where its arrays are, and their sizes.
struct Handout {
  std::vector<MemoryHandle> regions;
  std::variant<PluginLayout, ArrayLayout> layout;
  std::uint64_t input_bytes = 0;
  std::uint64_t output_bytes = 0;

  std::uint64_t bytes() const { return input_bytes + output_bytes; }
  auto fields() { return std::tie(regions, layout, input_bytes, output_bytes); }
};

// Replaces the inputs that the worker has mapped. The regions' descriptors come with it, in order.
struct ShareInputs {
  using Reply = Done;
  std::vector<Handout> inputs;
  std::vector<int> devices;

  auto fields() { return std::tie(inputs, devices); }
};

struct BeginCase {
  using Reply = std::uint64_t;  // the free bytes of the devices
  std::vector<int> devices;
  bool flushes_cache = false;
  bool is_gated = false;

  auto fields() { return std::tie(devices, flushes_cache, is_gated); }
};

// How a solution's functions take the problem's arguments.
struct Calling {
  // The type codes of each function's parameters, between spaces.
  std::string solve;
  std::string setup;
  std::string prepare;
  std::string teardown;
  bool is_gpu = false;
  std::vector<std::size_t> sources = {};  // whose value each argument gets, if not its own

  auto fields() { return std::tie(solve, setup, prepare, teardown, is_gpu, sources); }
};

// For a worker in Python. Its /proc/self/mem comes with the reply, if it can open that.
struct GreetPython {
  using Reply = std::string;  // the versions of Python and its packages
};

// From here on, the worker cannot be believed.
struct LoadSolution {
  using Reply = std::uint64_t;  // the free bytes of the devices, once it is loaded
  std::filesystem::path library;
  Calling calling;

  auto fields() { return std::tie(library, calling); }
};

// Ends a case with any status but ok.
struct CaseEnded {
  Status status = Status::error;
  std::string message;
  // The process may be damaged, so the next case needs a new worker.
  bool taints_worker = false;
  std::optional<Settings> changed_input = {};  // as in Record; a worker does not send it

  auto fields() { return std::tie(status, message, taints_worker); }
};

// Checking this much between two runs pushes the worker's code out of the CPU's caches.
inline constexpr std::uint64_t cache_evicting_bytes = 4 << 20;

// The most that a call of Python takes if it only launches a few kernels.
inline constexpr double python_launching_ms = 0.3;

struct RunTime {
  double wall_ms = 0;
  double call_ms = 0;  // until run returned
  GpuTimes gpu = {};
  double launching_ms = 0;  // the most that a call takes if it only launches a few kernels
};

struct SectionTotal {
  double ms = 0;
  std::uint64_t items = 0;
};

// The times of the phases that a request has called. The others are zero.
struct PhaseTimes {
  double setup_ms = 0;
  double once_ms = 0;  // of solve_prepare; it stays zero only if the solution has none
  double prepare_ms = 0;
  RunTime run = {};
  double finalize_ms = 0;
  double release_ms = 0;
  double mhz = 0;
  int core = -1;  // on which the worker waits for the next request
};

// Where an array lies that a Python solution has returned.
struct ReturnedArray {
  enum class Place : std::uint8_t {
    shared,  // in the Handout's region
    copied,  // the same, since the worker has copied it there
    host,    // at an address of the worker's
    device,  // in the allocation of `ticket`
  };
  Place place = Place::shared;
  std::size_t slot = 0;
  std::uint64_t offset = 0;
  GpuTicket ticket = {};
};

struct StepDone {
  PhaseTimes times;
  std::vector<std::pair<std::string, SectionTotal>> sections;
  std::optional<CaseEnded> ended;

  std::vector<ReturnedArray> returned = {};
  auto fields() { return std::tie(times, sections, ended, returned); }
};

// Makes a solution's object for one of the shared inputs. Before LoadSolution, it is an object that
// does nothing, so that the judge can time the handing over alone.
struct Initialize {
  using Reply = StepDone;
  std::size_t input = 0;
  Settings params;

  auto fields() { return std::tie(input, params); }
};

// Calls some phases, in the order of these fields.
struct Step {
  using Reply = StepDone;
  bool prepares_once = false;  // on the constant inputs
  bool prepares = false;
  bool runs = false;  // and finalizes
  bool releases = false;
  bool reads_mhz = false;
  bool is_clocked = false;  // the judge's clock is running, so do nothing that can be left out
  // These three are for Python.
  bool readies = false;        // does ahead what a clocked step must leave out
  bool is_first_call = false;  // which may compile and tune, so no profiler should see it
  bool copies_answer = false;  // into the shared region, since the judge cannot reach it elsewhere
};

struct EnergyReading {
  std::optional<Energy> energy;
  std::string lack;
  std::optional<CaseEnded> ended;

  auto fields() { return std::tie(energy, lack, ended); }
};

// Makes a pass in which run repeats without a pause. Its answer may be any.
struct MeasureEnergy {
  using Reply = EnergyReading;
};

// Destroys the object.
struct EndSession {
  using Reply = Done;
};

struct EndCase {
  using Reply = std::string;  // as Leftovers::end_case gives it
  bool is_lenient = false;
};

using WorkerRequest =
    std::variant<DescribePlugin, ShareInputs, BeginCase, GreetPython, LoadSolution, Initialize,
                 Step, MeasureEnergy, EndSession, EndCase>;

inline auto fields(Parameter& it) {
  return std::tie(it.name, it.help, it.default_value, it.minimum, it.maximum, it.choices);
}
inline auto fields(PluginInfo& it) {
  return std::tie(it.name, it.summary, it.placement, it.multi_gpu, it.parameters);
}

}  // namespace histofw
