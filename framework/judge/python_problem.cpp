#include "judge/python_problem.hpp"

#include <fmt/format.h>

#include <limits>

#include "problem/answer_sizes.hpp"
#include "problem/array_trials.hpp"
#include "problem/number_types.hpp"
#include "results/record_json.hpp"
#include "support/checksum.hpp"
#include "support/parallel.hpp"
#include "support/phase_page.hpp"
#include "worker/gpu/arrays.hpp"

namespace histofw {
namespace {

Parameter python_key(const nlohmann::json& key) {
  const auto name = key.at("name").get<std::string>();
  const auto help = key.at("help").get<std::string>();
  const Value usual = value_from_json(key.at("default"));
  if (const auto* text = std::get_if<std::string>(&usual))
    return Parameter::choice(name, *text, {}, help);
  if (const auto* flag = std::get_if<bool>(&usual)) return Parameter::boolean(name, *flag, help);
  if (const auto* real = std::get_if<double>(&usual)) {
    constexpr double most = std::numeric_limits<double>::max();
    return Parameter::real(name, *real, -most, most, help);
  }
  using Limits = std::numeric_limits<std::int64_t>;
  return Parameter::integer(name, std::get<std::int64_t>(usual), Limits::min(), Limits::max(),
                            help);
}

class PythonWorkload final : public LoadableWorkload {
 public:
  PythonWorkload(std::filesystem::path manifest, const nlohmann::json& described)
      : LoadableWorkload({described.at("name").get<std::string>(), {seed_key()}}),
        manifest_(std::move(manifest)) {
    keys.front().source = Key::Source::any;
    is_python = true;
    described.at("suite").get_to(suite);
    device_limit = Limit::device_read;
    for (const nlohmann::json& key : described.at("keys")) {
      keys.push_back({python_key(key)});
      if (key.at("isSize").get<bool>()) sizes_.push_back(keys.back().parameter);
    }
  }

  // Only making the input shows what is wrong with it.
  void check_input(const InputSpec&) const override {}

  std::vector<Trial> trials_with(const Settings& held, Tier tier,
                                 std::uint64_t seed) const override {
    if (suite.empty()) return trials_by_size(sizes_, held, tier, seed);
    std::vector<Trial> trials;
    try {
      for (const nlohmann::json& test : ask_python(
               "tests", {{"manifest", manifest_.string()}, {"large", tier == Tier::large}})) {
        Settings input = held;
        input.merge(settings_from_json(test));
        input.emplace("seed", static_cast<std::int64_t>(seed));
        // A suite's first tests are its small ones.
        trials.push_back({.input = input, .is_sanitized = trials.size() < 3});
      }
    } catch (const PythonFault& fault) {
      throw UsageError(fmt::format("the problem {} failed: {}", name, fault.what()));
    }
    return trials;
  }

  std::vector<Trial> conformance_trials(Tier tier, std::uint64_t seed) const override {
    return trials_with({}, tier, seed);
  }

  std::unique_ptr<Instance> load(const InputSpec& input) const override {
    return std::make_unique<PythonInput>(manifest_, input.values, input.device);
  }

 private:
  std::filesystem::path manifest_;
  std::vector<Parameter> sizes_;
};

detail::ArrayDeclaration python_array(const nlohmann::json& array) {
  const auto code = array.at("type").get<std::string>();
  const std::size_t size = code.at(1) - '0';
  const std::string role = array.at("role");
  return {array.at("name").get<std::string>(),
          role == "output"  ? detail::Role::output
          : role == "inout" ? detail::Role::inout
                            : detail::Role::input,
          array.at("shape").get<std::vector<std::int64_t>>(),
          size,
          {{0, code.at(0), size}}};
}

// The reference's threads would spin for a while, on the cores that the solution needs.
nlohmann::json ask_reference(Phase phase, const std::string& method,
                             const nlohmann::json& arguments) {
  announce_phase(phase);
  nlohmann::json reply = ask_python(method, arguments);
  end_openmp_threads();
  return reply;
}

}  // namespace

std::unique_ptr<LoadableWorkload> make_python_workload(const std::filesystem::path& manifest) {
  try {
    return std::make_unique<PythonWorkload>(
        manifest, ask_python("describe", {{"manifest", manifest.string()}}));
  } catch (const PythonFault& fault) {
    throw UsageError(fault.what());
  }
}

PythonInput::PythonInput(const std::filesystem::path& manifest, const Settings& keys,
                         std::optional<int> wanted_device)
    : seed(Parameters(keys).integer("seed")) {
  const nlohmann::json made =
      ask_reference(Phase::reference, "open",
                    {{"manifest", manifest.string()},
                     {"keys", settings_to_json(keys)},
                     {"device", wanted_device ? nlohmann::json(*wanted_device) : nullptr}});
  if (made.at("onGpu").get<bool>()) device = wanted_device;
  if (device) gpu_runtime().synchronize(*device);
  made.at("call").get_to(call);
  made.at("packed").get_to(packed);
  made.at("unreturned").get_to(unreturned);
  made.at("suite").get_to(suite);
  for (const nlohmann::json& array : made.at("arrays")) {
    if (array.at("role") == "scratch") plan.scratch_inputs.insert(plan.arrays.size());
    plan.arrays.push_back(python_array(array));
    plan.is_drawn.push_back(false);
  }
  for (const nlohmann::json& one : made.at("arguments")) {
    detail::Argument& argument = plan.arguments.emplace_back();
    one.at("type").get_to(argument.type_code);
    if (one.contains("array")) argument.array = one["array"].get<std::size_t>();
    if (one.contains("bytes")) one["bytes"].get_to(argument.bytes);
    solve_parameters.push_back({argument.type_code, one.at("declaration").get<std::string>()});
  }
  plan.rules.traffic = made.at("traffic").get<double>();
  plan.most_blocks = 1 << 15;
  // The problem makes its own values, so none can be chosen to show a lost term.
  plan.most_terms = 1 << 20;
}

PythonInput::~PythonInput() {
  try {
    ask_python("close");
  } catch (const std::exception&) {  // the next input meets the same fault, and reports it
  }
}

// An input need not be read whole, so only what is written shows a time that is too good.
Work PythonInput::work() const {
  std::uint64_t elements = 0;
  for (const detail::ArrayDeclaration& array : plan.arrays)
    elements = std::max(elements, element_count(array));
  return {static_cast<std::uint64_t>(plan.traffic()), elements, "elements",
          static_cast<std::uint64_t>(std::max(plan.traffic() - plan.bytes_written(), 0.0))};
}

PythonValues::PythonValues(const PythonInput& input, std::uint32_t seed)
    : input_(input), seed_(seed) {
  restore();
}

PythonValues::~PythonValues() {
  try {
    release();
  } catch (const std::exception&) {  // as above
  }
}

void PythonValues::release() {
  if (is_released()) return;
  given_.clear();
  expected_.clear();
  ask_python("release", {{"id", id_}});
}

void PythonValues::restore() {
  if (!is_released()) return;
  const nlohmann::json made =
      ask_reference(Phase::reference, "make", {{"seed", seed_}, {"exact", is_exact_}});
  made.at("id").get_to(id_);
  given_ = arrays_at(made.at("given"));
  expected_ = arrays_at(made.at("expected"));
  checksums_.clear();
  for (const Bytes array : given_)
    checksums_.push_back(array.empty() ? 0 : place().checksum(array));
}

std::string PythonValues::checksum() const {
  return checksum_of_text(fmt::format("{}", fmt::join(checksums_, " ")));
}

const ArrayPlace& PythonValues::place() const {
  return input_.device ? gpu_arrays() : host_arrays();
}

OutputBytes PythonValues::arrays_at(const nlohmann::json& addresses) const {
  OutputBytes arrays;
  for (const nlohmann::json& address : addresses) {
    const std::size_t bytes = address.is_null() ? 0 : byte_count(plan().arrays.at(arrays.size()));
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    arrays.emplace_back(reinterpret_cast<std::uint8_t*>(bytes ? address.get<std::uintptr_t>() : 0),
                        bytes);
  }
  return arrays;
}

Shifts PythonValues::probe(const Probe& how, const AnswerSizes& sizes) const {
  if (how.kind == Probe::Kind::round_otherwise) return std::nullopt;
  const bool is_exact = how.kind == Probe::Kind::in_f64;
  const nlohmann::json addresses =
      ask_reference(Phase::measuring_allowance, "probe",
                    {{"id", id_},
                     {"kind", is_exact                         ? "exact"
                              : how.kind == Probe::Kind::nudge ? "nudge"
                                                               : "halve"},
                     {"share", how.share},
                     {"seed", how.seed}});
  announce_phase(Phase::check);
  if (addresses.is_null()) return std::nullopt;
  const OutputBytes other = arrays_at(addresses);
  std::vector<BlockShift> shifts(sizes.blocks.size());
  sizes.find_shifts(*this, other, other, how.share, shifts);
  ask_python("end_probe", {{"id", id_}, {"adopts", is_exact}});
  if (is_exact) std::tie(expected_, is_exact_) = std::pair(other, true);
  return shifts;
}

std::optional<bool> PythonValues::passes_in_suite(const OutputBytes& outputs) const {
  if (input_.suite.empty()) return std::nullopt;
  std::vector<std::uintptr_t> addresses;
  for (const Bytes array : outputs)
    addresses.push_back(reinterpret_cast<std::uintptr_t>(array.data()));
  const nlohmann::json verdict = ask_reference(Phase::measuring_allowance, "passes_in_suite",
                                               {{"id", id_}, {"addresses", addresses}});
  announce_phase(Phase::check);
  return verdict.is_null() ? std::nullopt : std::optional(verdict.get<bool>());
}

}  // namespace histofw
