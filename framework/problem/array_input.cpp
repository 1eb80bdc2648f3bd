#include "problem/array_input.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "support/parallel.hpp"
#include "support/phase_page.hpp"
#include "support/stopwatch.hpp"

namespace histofw {

using detail::ArrayDeclaration;
using detail::ArrayView;
using detail::Role;

namespace {

// Runs the setup for its own check, with the solution's values in the outputs.
class OwnCheck final : public ArrayPlan {
 public:
  OwnCheck(const ArrayInput& input, const Outputs& outputs)
      : ArrayPlan(input.blank_plan()), input_(input), outputs_(outputs) {}

  std::string fault;

 private:
  detail::ArrayView array(
      const detail::ArrayDeclaration& declaration,
      const std::function<void(const detail::ArrayView&, Random&)>& fill) override {
    const std::size_t index = ArrayPlan::array(declaration, fill).index;
    void* given = input_.given(index).data();
    return {index, element_count(declaration),
            declaration.role == detail::Role::input ? given : outputs_.arrays.at(index).data(),
            input_.expected(index).data(), given};
  }

  void check(const std::function<std::string()>& find_fault) override {
    if (fault.empty()) fault = find_fault();
  }

  const ArrayInput& input_;
  const Outputs& outputs_;
};

}  // namespace

// Runs the setup to fill the inputs, and then the reference.
class ArrayInput::Maker final : public ArrayPlan {
 public:
  Maker(ArrayInput& input, std::uint64_t seed)
      : ArrayPlan(input.blank_plan()), input_(input), seeds_(seed) {}

 private:
  static void clear(Bytes bytes) {
    for_each_piece(bytes.size(), 4 << 20, [&](std::uint64_t begin, std::uint64_t end) {
      std::memset(&bytes[begin], 0, end - begin);
    });
  }

  void expect_same_extents(std::size_t index) const {
    if (!input_.plan_) return;
    const std::vector<ArrayDeclaration>& earlier = input_.plan_->arrays;
    if (index < earlier.size() && earlier[index].extents == arrays[index].extents) return;
    throw UsageError(fmt::format("it must give {} the same extents each time", arrays[index].name));
  }

  ArrayView array(const ArrayDeclaration& declaration,
                  const std::function<void(const ArrayView&, Random&)>& fill) override {
    const std::size_t index = ArrayPlan::array(declaration, fill).index;
    expect_same_extents(index);
    const bool is_first = index == input_.arrays_.size();
    if (is_first) {
      const std::size_t bytes = byte_count(declaration);
      input_.arrays_.push_back({input_.allocate(declaration.role == Role::output ? 0 : bytes),
                                input_.allocate(declaration.role == Role::input ? 0 : bytes)});
    } else {
      if (fill && !is_constant(index)) clear(input_.given(index));
      clear(input_.expected(index));
    }
    if (declaration.role == Role::output) return {index};

    const Bytes values = input_.given(index);
    const ArrayView memory{index, element_count(declaration), values.data(), nullptr,
                           values.data()};
    Random random(seeds_.next());
    const ArrayInput* like = input_.like_;
    const std::optional<Variation> variation = like ? like->arrays_[index].variation : std::nullopt;
    if (const StoredArray* stored = input_.data_.of(declaration.name)) {
      take_stored(*stored, index, static_cast<bool>(fill));
    } else if (like && is_constant(index)) {
      if (is_first) std::ranges::copy(like->given(index), values.begin());
    } else if (variation && !(variation == Variation::none && fill)) {
      vary(declaration, *variation, like->given(index), values, random);
    } else {
      fill ? fill(memory, random) : draw_values(declaration, values, random.next(), input_.kind_);
    }
    return memory;
  }

  void take_stored(const StoredArray& stored, std::size_t index, bool has_fill) {
    Values& values = input_.arrays_[index];
    stored.read_into(arrays[index], values.given);
    if (is_constant(index)) return;
    values.variation = variation_for(arrays[index], has_fill, values.given);
    has_file_values |= values.variation == Variation::none;
  }

  void assign(std::size_t array, std::span<const std::byte> values) override {
    ArrayPlan::assign(array, values);
    if (!input_.like_ && !input_.data_.of(arrays[array].name))
      std::ranges::copy(values, std::as_writable_bytes(input_.given(array)).begin());
  }

  void finish(const std::vector<detail::Argument>& given,
              const std::function<void(void* const*)>& reference) override {
    ArrayPlan::finish(given, reference);
    std::vector<void*> pointers;
    OutputBytes answer;
    for (std::size_t index = 0; index < arrays.size(); ++index) {
      const auto [initial, expected, variation] = input_.arrays_[index];
      answer.push_back(expected);
      if (arrays[index].role == Role::inout) std::ranges::copy(initial, expected.begin());
      pointers.push_back((arrays[index].role == Role::input ? initial : expected).data());
    }
    announce_phase(Phase::reference);
    if (input_.fast_reference_ && !input_.fast_reference_->run(*this, pointers))
      input_.fast_reference_.reset();
    if (!input_.fast_reference_) reference(argument_addresses(given, pointers).data());
    if (const auto fault = clear_unused_rows(*this, answer))
      throw UsageError("after its reference, " + *fault);
  }

  ArrayInput& input_;
  Random seeds_;
};

ArrayInput::ArrayInput(const detail::ProblemEntry& problem, Settings keys,
                       std::optional<std::string> file, ArrayData data,
                       std::shared_ptr<FastReference> fast_reference)
    : problem_(problem),
      keys_(std::move(keys)),
      file_(file ? std::make_shared<std::string>(std::move(*file)) : nullptr),
      data_(std::move(data)),
      fast_reference_(std::move(fast_reference)) {
  notes = data_.notes;
  if (file_ && file_->starts_with(npy_magic))
    notes.emplace_back(
        "the problem gets the NumPy file's bytes, header too; --data reads its array");
  fill(Parameters(keys_).integer("seed"));
  for (const std::string& note : data_.notes_on_defaults(plan())) notes.push_back(note);
}

ArrayInput::ArrayInput(const ArrayInput& like, std::uint32_t seed)
    : problem_(like.problem_),
      keys_(like.keys_),
      file_(like.file_),
      fast_reference_(like.fast_reference_),
      like_(&like),
      plan_(like.plan_) {
  refill(seed);
}

void ArrayInput::refill(std::uint32_t seed, ValueKind kind) {
  kind_ = kind;
  fill(seed);
}

void ArrayInput::fill(std::uint64_t seed) {
  announce_phase(Phase::making_input);
  const Stopwatch watch;
  Maker maker(*this, seed);
  const ArrayPlan& made = maker.run(problem_);
  if (!plan_) plan_.emplace(made);
  seconds_ = watch.seconds();
  // They would spin for a while, on the cores that the solution needs.
  end_openmp_threads();
}

ArrayPlan ArrayInput::blank_plan() const {
  return ArrayPlan(keys_, file_ ? std::optional<std::string_view>(*file_) : std::nullopt);
}

// It ends where its pages do, so a reference that goes past its end crashes and gets the blame.
Bytes ArrayInput::allocate(std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return memory_.emplace_back((bytes + page - 1) / page * page).bytes().last(bytes);
}

std::string ArrayInput::own_fault(const Outputs& outputs) const {
  announce_phase(Phase::own_check);
  OwnCheck check(*this, outputs);
  check.run(problem_);
  return check.fault;
}

Work ArrayInput::work() const {
  auto bytes = static_cast<std::uint64_t>(plan().traffic());
  std::uint64_t constant_bytes = 0;
  for (std::size_t index = 0; index < arrays_.size(); ++index) {
    if (plan().is_constant(index)) constant_bytes += given(index).size();
    if (!plan().rules.traffic)
      bytes -= expected(index).size() - bytes_in_use(plan(), index, answer());
  }
  if (plan().rules.operations > 0) {
    return {bytes, static_cast<std::uint64_t>(plan().rules.operations), operations_unit,
            constant_bytes};
  }
  std::uint64_t elements = 0;
  for (const ArrayDeclaration& array : plan().arrays)
    elements = std::max(elements, element_count(array));
  return {bytes, elements, "elements", constant_bytes};
}

// With a file, the record has only the keys that the user gave.
Settings ArrayInput::facts() const {
  Settings facts;
  for (const ArrayPlan::DeclaredKey& key : plan().keys) {
    if (!keys_.contains(key.parameter.name)) facts[key.parameter.name] = key.value;
  }
  return facts;
}

void save_outputs(const ArrayPlan& plan, const std::vector<Bytes>& outputs, const File& file) {
  std::vector<std::string> members;
  std::string header;
  for (std::size_t index = 0; index < plan.arrays.size(); ++index) {
    ArrayDeclaration array = plan.arrays[index];
    if (array.role == Role::input) continue;
    if (plan.lengths.contains(index))
      array.extents.front() = static_cast<std::int64_t>(rows_in_use(plan, index, outputs));
    const std::string shape = format_shape(array.extents);
    members.push_back(fmt::format("({:?}, {}, {})", array.name, numpy_type(array), shape));
    header = members.size() == 1
                 ? fmt::format("'descr': {}, 'shape': {}", numpy_type(array), shape)
                 : fmt::format("'descr': [{}], 'shape': ()", fmt::join(members, ", "));
  }
  constexpr std::string_view magic("\x93NUMPY\x01\x00", 8);
  header = "{" + header + ", 'fortran_order': False}";
  header += std::string(63 - (magic.size() + 2 + header.size()) % 64, ' ') + '\n';
  file.write(std::string(magic) + static_cast<char>(header.size()) +
             static_cast<char>(header.size() >> 8) + header);
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    file.write(
        {reinterpret_cast<const char*>(outputs[index].data()), bytes_in_use(plan, index, outputs)});
  }
}

}  // namespace histofw
