#include "worker/python_driver.hpp"

#include "worker/call_values.hpp"
#include "worker/python_adapter.hpp"

namespace histofw {
namespace {

template <class Call>
detail::Outcome outcome_of_python(const Call& call) {
  try {
    call();
  } catch (const PythonFault& fault) {
    throw CaseEnded{fault.status, fault.what(), true};
  }
  return {};
}

nlohmann::json array_as_json(const detail::ArrayDeclaration& array, const void* address) {
  nlohmann::json fields = nlohmann::json::array();
  for (const detail::Field& field : array.fields)
    fields.push_back({{"type", type_code_of(field)}, {"offset", field.offset}});
  return {{"name", array.name},
          {"shape", array.extents},
          {"size", array.element_size},
          {"fields", fields},
          {"address", reinterpret_cast<std::uintptr_t>(address)}};
}

}  // namespace

PythonDriver::PythonDriver(std::filesystem::path manifest, std::shared_ptr<Tickets> tickets,
                           const MappedInput& its_input, bool is_on_gpu)
    : ArrayDriver(its_input, is_on_gpu),
      manifest_(std::move(manifest)),
      addresses_(layout.slots.size()),
      tickets_(std::move(tickets)) {}

PythonDriver::~PythonDriver() {
  try {
    ask_python("end");
  } catch (const std::exception&) {  // the case has its verdict
  }
}

detail::Outcome PythonDriver::initialize(const Parameters&, Context& context) {
  place_arrays(context);
  nlohmann::json arrays = nlohmann::json::array();
  for (std::size_t slot = 0; slot < pointers.size(); ++slot)
    arrays.push_back(array_as_json(layout.declarations[slot], pointers[slot]));
  nlohmann::json arguments = nlohmann::json::array();
  for (const ArrayLayout::Argument& argument : layout.arguments) {
    arguments.push_back(
        argument.slot ? nlohmann::json(*argument.slot)
                      : nlohmann::json{{"type", argument.type_code}, {"bytes", argument.bytes}});
  }
  return outcome_of_python([&] {
    ask_python("begin",
               {{"manifest", manifest_.string()},
                {"arrays", arrays},
                {"arguments", arguments},
                {"call", layout.python_call},
                {"device", on_gpu ? nlohmann::json(context.devices().front().id) : nullptr},
                {"stream", reinterpret_cast<std::uintptr_t>(stream)},
                {"returned", reinterpret_cast<std::uintptr_t>(addresses_.data())}});
  });
}

void PythonDriver::begin_step(const Step& step) {
  step_ = step;
  returned_.clear();
  if (step.readies || (step.prepares && !step.is_clocked))
    outcome_of_python([] { ask_python("ready"); });
}

detail::Outcome PythonDriver::run(Context&) {
  if (python_adapter().run() != 0) outcome_of_python([] { ask_python("failure"); });
  returned_.clear();
  for (std::size_t slot = 0; slot < addresses_.size(); ++slot) {
    if (addresses_[slot]) returned_.push_back(hand_over(slot, addresses_[slot]));
  }
  return {};
}

// Work that a solution leaves for later could hide in an untimed copy. So any copy is part of run.
ReturnedArray PythonDriver::hand_over(std::size_t slot, const std::uint8_t* address) {
  if (const auto found = has_copies() ? std::nullopt : where_it_lies(slot, address)) return *found;
  const std::size_t bytes = layout.slots[slot].bytes;
  on_gpu ? gpu_arrays().copy_on(stream, pointers[slot], address, bytes)
         : host_arrays().copy(pointers[slot], address, bytes);
  return {ReturnedArray::Place::copied, slot, layout.slots[slot].offset};
}

std::optional<ReturnedArray> PythonDriver::where_it_lies(std::size_t slot,
                                                         const std::uint8_t* address) {
  using Place = ReturnedArray::Place;
  const auto number = reinterpret_cast<std::uintptr_t>(address);
  const std::uint64_t offset = number - reinterpret_cast<std::uintptr_t>(input.address(0, 0));
  if (offset < input.handout().regions.front().bytes)
    return ReturnedArray{Place::shared, slot, offset};
  if (step_.copies_answer) return std::nullopt;
  if (!on_gpu) return ReturnedArray{Place::host, slot, number};

  const std::optional<GpuAllocation> allocation = gpu_arrays().allocation_of(address);
  if (!allocation) return std::nullopt;
  // The judge cannot map new memory while it holds the card.
  if (!tickets_->contains(allocation->id) && !step_.is_clocked)
    (*tickets_)[allocation->id] = gpu_arrays().ticket_for(*allocation);
  const auto ticket = tickets_->find(allocation->id);
  if (ticket == tickets_->end() || !ticket->second) return std::nullopt;
  return ReturnedArray{Place::device, slot, static_cast<std::uint64_t>(address - allocation->start),
                       *ticket->second};
}

}  // namespace histofw
