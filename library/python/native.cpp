// histofw._native: the library for arrays that the Python side has aligned and laid out.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <optional>
#include <stdexcept>

#include "../src/cpu/cpu.hpp"
#include "../src/cpu/interruption.hpp"
#include "../src/cpu/subnormals.hpp"
#include "../src/gpu/gpu.hpp"

namespace histofw::hist {
namespace {

namespace nb = nanobind;
// JAX calls even a new result read-only, so the Python side decides what may be written.
using Buffer = nb::ndarray<nb::ro>;
using Triple = std::array<uint64_t, 3>;

void* writable(const Buffer& buffer) { return const_cast<void*>(buffer.data()); }
bool is_on_gpu(const Buffer& buffer) { return buffer.device_type() != nb::device::cpu::value; }
Steps to_steps(const Triple& steps) { return {steps[0], steps[1], steps[2]}; }
CUstream_st* to_stream(std::uintptr_t stream) { return bits_as<CUstream_st*>(stream); }

// DLPack gives managed memory the index 0 on every card. Only CuPy's arrays come so, and the Python
// side has made their card current.
int device_of(const Buffer& buffer) {
  return buffer.device_type() == nb::device::cuda::value ? buffer.device_id() : -1;
}

// Makes a GPU the current one for a while, unless its index is negative.
class DeviceScope {
 public:
  explicit DeviceScope(int device) : before_(device < 0 ? -1 : gpu::switch_device(device)) {
    if (before_ == device) before_ = -1;
  }
  explicit DeviceScope(const Buffer& buffer) : DeviceScope(device_of(buffer)) {}
  DeviceScope(const DeviceScope&) = delete;
  DeviceScope& operator=(const DeviceScope&) = delete;
  ~DeviceScope() {
    try {
      if (before_ >= 0) gpu::switch_device(before_);
    } catch (const std::runtime_error&) {  // the next call reports a GPU that has failed
    }
  }

 private:
  int before_;
};

// Runs `work` without the GIL. If `may_stop`, Python's signal handlers run now and then, and an
// exception of theirs, such as KeyboardInterrupt, ends the work.
template <class Work>
void run_on_cpu(bool may_stop, const Work& work) {
  const cpu::Interruption interruption([may_stop] {
    if (!may_stop) return false;
    const nb::gil_scoped_acquire locked;
    return PyErr_CheckSignals() != 0;
  });
  {
    const nb::gil_scoped_release unlocked;
    work();
  }
  if (interruption.has_happened()) throw nb::python_error();
}

// NumPy has no bf16, so its bits come as uint16.
Pointer to_array(const Buffer& buffer, bool is_bf16 = false) {
  using Code = nb::dlpack::dtype_code;
  const auto code = static_cast<Code>(buffer.dtype().code);
  const int width = buffer.itemsize() == 8 ? 3 : static_cast<int>(buffer.itemsize() / 2);
  if (is_bf16 || code == Code::Bfloat) return {buffer.data(), Type::bf16};
  if (code == Code::Float) {
    return {buffer.data(), width == 1 ? Type::f16 : (width == 2 ? Type::f32 : Type::f64)};
  }
  return {buffer.data(), static_cast<Type>(2 * width + (code == Code::Int ? 1 : 0))};
}

void write_edges_on_host(const Rule& rule, gpu::Edges edges) {
  for (uint32_t at = 0; at <= rule.bins; ++at) {
    if (edges.type == Type::f64) static_cast<double*>(edges.data)[at] = rule.edge(at);
    if (edges.type == Type::f32) static_cast<float*>(edges.data)[at] = rule.edge(at);
  }
}

// Samples, and how they are binned.
struct Axis {
  Buffer samples;
  bool is_bf16;
  Rule rule{};
  Buffer edges{};

  Pointer array() const { return to_array(samples, is_bf16); }

  void use_values(uint64_t count) { rule = Rule::of_values(array(), count, 0); }

  void use_even(uint64_t count, double low, double high, int edge_bytes, bool single_steps) {
    const Type type = edge_bytes == 2 ? Type::f16 : (edge_bytes == 4 ? Type::f32 : Type::f64);
    rule = Rule::of_even(array(), count, low, high, type, single_steps);
  }

  void extend_to(double high) { rule.extend_to(high); }

  void use_edges(const Buffer& given) {
    edges = given;
    rule = Rule::of_edges(array(), edges.size() - 1, to_array(edges));
  }

  void write_edges(const Buffer& target, std::uintptr_t stream) const {
    const gpu::Edges room{writable(target), to_array(target).type};
    if (!is_on_gpu(target)) return write_edges_on_host(rule, room);
    const nb::gil_scoped_release unlocked;
    const DeviceScope scope(target);
    gpu::write_edges(rule, room, to_stream(stream));
  }

  // Of `count` samples that lie `step` apart, as Python numbers.
  std::pair<nb::object, nb::object> extremes(int threads, std::uintptr_t stream,
                                             const std::optional<Buffer>& scratch, uint64_t count,
                                             uint64_t step) const {
    const View all{array(), {step}};
    Extremes found;
    if (scratch) {
      const nb::gil_scoped_release unlocked;
      const DeviceScope scope(samples);
      found = gpu::find_extremes(all, count * step, step,
                                 {to_stream(stream), {writable(*scratch), 16}});
    } else {
      run_on_cpu(true, [&] { found = cpu::find_extremes(all, count, threads); });
    }
    const cpu::KeepSubnormals exact_halves(std::array{Rule{.type = all.type}});
    const auto number = [&](uint64_t rank) -> nb::object {
      uint64_t widened = 0;
      with_type(all.type, [&]<class T>(T) {
        with_bits(all.type, [&]<class Bits>(Bits) {
          if constexpr (sizeof(T) == sizeof(Bits)) {
            widened = widen(bits_as<T>(Order<Bits>(all.type).bits(static_cast<Bits>(rank))));
          }
        });
      });
      if (!is_integer(all.type)) return nb::float_(bits_as<double>(widened));
      return all.type == Type::u64 ? nb::int_(widened) : nb::int_(static_cast<int64_t>(widened));
    };
    return {number(found.lowest), number(found.highest)};
  }
};

// allocate(bytes) gives scratch memory that may be freed once the work is queued. With
// `finds_largest`, this waits and gives the greatest sample as an unsigned number.
uint64_t run_on_gpu(const Problem& problem, void* result, gpu::Options options,
                    const nb::callable& allocate, bool finds_largest) {
  const auto memory = [&](size_t bytes) {
    return bytes == 0 ? Buffer() : nb::cast<Buffer>(allocate(bytes), false);
  };
  options.saves_host_time = true;
  options.scratch.bytes = gpu::scratch_bytes(problem, options);
  const Buffer scratch = memory(options.scratch.bytes);
  const Buffer largest = memory(finds_largest ? 8 : 0);
  options.scratch.data = writable(scratch);
  options.largest = static_cast<uint64_t*>(writable(largest));
  const nb::gil_scoped_release unlocked;
  gpu::run(problem, result, options);
  return finds_largest ? gpu::wait(options.stream, options.largest) : 0;
}

void run_on_host(const Problem& problem, void* result, int threads, bool may_stop) {
  run_on_cpu(may_stop, [&] {
    if (!problem.has_weights()) return cpu::count(problem, static_cast<uint64_t*>(result), threads);
    const auto reduce = problem.content == Content::sums    ? cpu::sum
                        : problem.content == Content::means ? cpu::average
                                                            : cpu::keep_extremes;
    reduce(problem, static_cast<double*>(result), threads);
  });
}

// `shape` is the length, the rows and the columns. `steps` are the axes', and then the weights'.
uint64_t fill(const Buffer& result, const std::vector<const Axis*>& axes,
              const std::optional<Buffer>& weights, const Triple& shape,
              const std::vector<Triple>& steps, int content, const std::optional<Buffer>& centers,
              bool has_flow, bool add, bool deterministic, int threads, std::uintptr_t stream,
              const nb::callable& allocate, bool finds_largest, bool may_stop) {
  Problem problem{.axis_count = static_cast<uint32_t>(axes.size()),
                  .content = static_cast<Content>(content),
                  .add = add,
                  .deterministic = deterministic,
                  .weights = weights ? View{to_array(*weights), to_steps(steps.back())} : View(),
                  .centers = centers ? static_cast<const double*>(centers->data()) : nullptr,
                  .length = shape[0],
                  .rows = shape[1],
                  .columns = shape[2]};
  for (size_t at = 0; at < axes.size(); ++at) {
    Rule& rule = problem.axes.at(at) = axes[at]->rule;
    rule.steps = to_steps(steps.at(at));
    rule.has_flow = has_flow;
  }
  problem.check();
  if (result.nbytes() != 8 * problem.rows * problem.bins())
    throw std::length_error("the result's size");
  problem.check_apart_from(result.data());
  if (!is_on_gpu(result)) {
    run_on_host(problem, writable(result), threads, may_stop);
    return 0;
  }
  const DeviceScope scope(result);
  return run_on_gpu(problem, writable(result), {to_stream(stream)}, allocate, finds_largest);
}

// Of a NumPy array, or an address as it is. None gives null.
void* address_of(nb::handle array) {
  if (array.is_none()) return nullptr;
  if (nb::isinstance<nb::int_>(array)) return bits_as<void*>(nb::cast<std::uintptr_t>(array));
  return writable(nb::cast<Buffer>(array, false));
}

// One dense array, with as little work on the host as can be. With `edges` the bins are even, and
// without them each value has one. A negative device is the host.
void fill_plainly(nb::handle result, nb::handle samples, int type, uint64_t length,
                  nb::handle weights, int weight_type, uint64_t bins, nb::handle edges, double low,
                  double high, int device, std::uintptr_t stream, int threads,
                  const nb::callable& allocate) {
  const Pointer array(address_of(samples), static_cast<Type>(type));
  const Type of_floats = array.type == Type::bf16 ? Type::f32 : array.type;
  const gpu::Edges room{address_of(edges), is_integer(array.type) ? Type::f64 : of_floats};
  const Problem problem{
      .axes = {edges.is_none() ? Rule::of_values(array, bins, 0)
                               : Rule::of_even(array, bins, low, high, room.type)},
      .content = weights.is_none() ? Content::counts : Content::sums,
      .weights = {{address_of(weights), static_cast<Type>(weight_type)}},
      .length = length};
  if (device >= 0) {
    const DeviceScope scope(device);
    run_on_gpu(problem, address_of(result), {.stream = to_stream(stream), .edges = room}, allocate,
               false);
    return;
  }
  run_on_host(problem, address_of(result), threads, true);
  if (room.data != nullptr) write_edges_on_host(problem.axes[0], room);
}

void wait(const Buffer& buffer, std::uintptr_t stream) {
  const nb::gil_scoped_release unlocked;
  const DeviceScope scope(buffer);
  gpu::wait(to_stream(stream));
}

}  // namespace
}  // namespace histofw::hist

NB_MODULE(_native, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace histofw::hist;
  const auto buffer = [] { return nb::arg().noconvert(); };
  const nb::arg other;
  module.attr("version") = HISTOFW_WHEEL_VERSION;
  nb::class_<Axis>(module, "Axis")
      .def(nb::init<Buffer, bool>(), buffer(), other)
      .def("use_values", &Axis::use_values)
      .def("use_even", &Axis::use_even)
      .def("extend_to", &Axis::extend_to)
      .def("use_edges", &Axis::use_edges, buffer())
      .def("write_edges", &Axis::write_edges, buffer(), other)
      .def("extremes", &Axis::extremes, other, other, buffer().none(), other, other);
  module.def("fill", fill, buffer(), other, buffer().none(), other, other, other, buffer().none(),
             other, other, other, other, other, other, other, other);
  const auto maybe = [] { return nb::arg().none(); };
  module.def("fill_plainly", fill_plainly, other, other, other, other, maybe(), other, other,
             maybe(), other, other, other, other, other, other);
  module.def("wait", wait, buffer(), other);
}
