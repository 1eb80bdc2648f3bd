#include "worker/driver.hpp"

#include "worker/plugin_library.hpp"
#include "worker/python_adapter.hpp"
#include "worker/python_driver.hpp"
#include "worker/solve_driver.hpp"

namespace histofw {
namespace {

using detail::Outcome;

class PluginDriver final : public HostDriver {
 public:
  PluginDriver(const detail::Entry& plugin, const MappedInput& mapped, bool on_gpu)
      : plugin_(plugin.create()),
        mapped_(mapped),
        layout_(std::get<PluginLayout>(mapped.handout().layout)),
        shape_(mapped.placed(layout_.shape)),
        input_(mapped.placed(layout_.input)),
        output_(mapped.placed(layout_.output)),
        on_gpu_(on_gpu) {}

  Outcome initialize(const Parameters& parameters, Context& context) override {
    return plugin_->initialize(shape_.data(), parameters, context);
  }
  Outcome prepare(Context& context) override { return plugin_->prepare(input_.data(), context); }
  Outcome run(Context& context) override { return plugin_->run(context); }
  // It gets a copy, which it may point elsewhere without harm.
  Outcome finalize(Context& context) override {
    return plugin_->finalize((handed_output_ = output_).data(), context);
  }
  Outcome release(Context& context) override { return plugin_->release(context); }

  std::optional<std::string> find_pinning_fault() const override {
    constexpr std::size_t probes = 8;
    for (const auto& [region, offset, bytes] : layout_.input_memory) {
      for (std::size_t probe = 0; on_gpu_ && probe <= probes && bytes > 0; ++probe) {
        const void* address = mapped_.address(region, offset + (bytes - 1) * probe / probes);
        if (gpu_runtime().is_pinned(address) == layout_.is_pinned) continue;
        return layout_.is_pinned ? "the input was pinned by the host, and the plugin unpinned it"
                                 : "the input was left pinned; undo cudaHostRegister in release";
      }
    }
    return std::nullopt;
  }

  ~PluginDriver() override { plugin_.reset(); }  // it may still refer to the structs

 private:
  std::unique_ptr<detail::Driver> plugin_;
  const MappedInput& mapped_;
  const PluginLayout& layout_;
  std::vector<std::byte> shape_;
  std::vector<std::byte> input_;
  std::vector<std::byte> output_;
  std::vector<std::byte> handed_output_;
  bool on_gpu_;
};

}  // namespace

MakeDriver load_solution(const std::filesystem::path& library, const Calling& calling) {
  watch_forks();
  if (python_adapter().run) {
    return [library, tickets = std::make_shared<PythonDriver::Tickets>()](const MappedInput& input,
                                                                          bool on_gpu) {
      return std::make_unique<PythonDriver>(library, tickets, input, on_gpu);
    };
  }
  if (const auto* solution = static_cast<const detail::SolutionEntry*>(
          call_entry_point(library, "histofw_solution"))) {
    const auto* once = static_cast<const detail::PrepareEntry*>(
        call_entry_point(library, "histofw_solve_prepare"));
    return [solution, once, calling](const MappedInput& input, bool on_gpu) {
      return std::make_unique<SolveDriver>(*solution, once, calling, input, on_gpu);
    };
  }
  return [plugin = &load_plugin(library)](const MappedInput& input, bool on_gpu) {
    return std::make_unique<PluginDriver>(*plugin, input, on_gpu);
  };
}

}  // namespace histofw
