// Runs a solution in Python. It may write its outputs in place, or return new arrays.
#pragma once

#include <map>

#include "worker/array_driver.hpp"

namespace histofw {

class PythonDriver final : public ArrayDriver {
 public:
  // By the allocation's id. The judge has mapped these for the whole case.
  using Tickets = std::map<std::uint64_t, std::optional<GpuTicket>>;

  PythonDriver(std::filesystem::path manifest, std::shared_ptr<Tickets> tickets,
               const MappedInput& its_input, bool is_on_gpu);
  ~PythonDriver() override;

  detail::Outcome initialize(const Parameters& parameters, Context& context) override;
  detail::Outcome run(Context& context) override;

  bool is_python() const override { return true; }
  void begin_step(const Step& step) override;
  std::vector<ReturnedArray> returned() const override { return returned_; }

 private:
  ReturnedArray hand_over(std::size_t slot, const std::uint8_t* address);
  std::optional<ReturnedArray> where_it_lies(std::size_t slot, const std::uint8_t* address);

  std::filesystem::path manifest_;
  Step step_;
  std::vector<const std::uint8_t*> addresses_;  // the adapter puts each returned array's here
  std::vector<ReturnedArray> returned_;
  std::shared_ptr<Tickets> tickets_;
};

}  // namespace histofw
