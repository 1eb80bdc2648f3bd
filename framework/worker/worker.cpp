#include "worker/worker.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <deque>
#include <fstream>
#include <set>

#include "support/core_pin.hpp"
#include "support/errors.hpp"
#include "support/installation.hpp"
#include "support/system.hpp"
#include "worker/leftovers.hpp"
#include "worker/plugin_library.hpp"
#include "worker/python_adapter.hpp"
#include "worker/session.hpp"
#include "worker/wire.hpp"

namespace histofw {
namespace {

class Worker {
 public:
  explicit Worker(int threads) : threads_(threads) {}

  std::string answer(std::string request, std::vector<File>& descriptors) {
    waiting_.reset();
    descriptors_ = std::exchange(descriptors, {});
    std::string reply = std::visit([&](const auto& one) { return Wire::pack(serve(one)); },
                                   Wire::unpack<WorkerRequest>(std::move(request)));
    descriptors = std::exchange(descriptors_, {});
    return reply;
  }

 private:
  static Description serve(const DescribePlugin& request) {
    announce_phase(Phase::loading);
    const detail::Entry& entry = load_plugin(request.library);
    return {entry.workload, entry.info};
  }

  Done serve(const ShareInputs& request) {
    inputs_.clear();
    std::size_t next = 0;
    for (Handout handout : request.inputs) {
      for (MemoryHandle& region : handout.regions) {
        if (region.descriptor >= 0) region.descriptor = descriptors_.at(next++).descriptor();
      }
      inputs_.emplace_back(std::move(handout), request.devices);
    }
    descriptors_.clear();
    return {};
  }

  std::uint64_t serve(const BeginCase& request) {
    // PyTorch keeps memory for each stream that it has seen.
    if (!python_adapter().run || !context_ || request.devices != devices_)
      context_.emplace(request.devices, threads_);
    method_ = {request.flushes_cache, request.is_gated};
    devices_ = request.devices;
    return free_device_bytes();
  }

  std::string serve(const GreetPython&) {
    if (const int memory = open("/proc/self/mem", O_RDONLY | O_CLOEXEC); memory >= 0)
      descriptors_.emplace_back(memory, "the worker's memory");
    return ask_python("versions").get<std::string>();
  }

  std::uint64_t serve(const LoadSolution& request) {
    announce_phase(Phase::loading);
    make_driver_ = load_solution(request.library, request.calling);
    leftovers_.begin_case(devices_);
    return free_device_bytes();
  }

  std::uint64_t free_device_bytes() const {
    std::uint64_t bytes = 0;
    for (const int device : std::set(devices_.begin(), devices_.end()))
      bytes += gpu_runtime().state_of(device).free_bytes;
    return bytes;
  }

  StepDone serve(const Initialize& request) {
    const MappedInput& input = inputs_.at(request.input);
    session_.emplace(
        make_driver_ ? make_driver_(input, !devices_.empty()) : std::make_unique<HostDriver>(),
        input.handout().bytes(), *context_, method_);
    return waiting_here(session_->initialize(request.params));
  }

  StepDone serve(const Step& step) { return waiting_here(session_->perform(step)); }

  EnergyReading serve(const MeasureEnergy&) { return session_->measure_energy(); }

  Done serve(const EndSession&) {
    session_.reset();
    if (make_driver_) leftovers_.warmed_up();
    return {};
  }

  // Python always leaves threads and memory, so only checks share its process.
  std::string serve(const EndCase& request) {
    return python_adapter().run ? "" : leftovers_.end_case(request.is_lenient);
  }

  // The judge does its work between runs on the same core. So a small input is in that core's
  // cache, as a program's own data would be, and neither process waits for a core to wake up.
  StepDone waiting_here(StepDone done) {
    waiting_.emplace(done.times.core = sched_getcpu());
    return done;
  }

  int threads_;
  std::vector<File> descriptors_;
  std::deque<MappedInput> inputs_;
  std::vector<int> devices_;
  MakeDriver make_driver_;
  Leftovers leftovers_;
  std::optional<HostContext> context_;
  RunMethod method_;
  std::optional<Session> session_;
  std::optional<CorePin> waiting_;
};

// Even under root, the solution then cannot read the judge's memory through /proc or ptrace.
void give_up_tracing() {
  prctl(PR_CAPBSET_DROP, CAP_SYS_PTRACE);
  __user_cap_header_struct header{_LINUX_CAPABILITY_VERSION_3, 0};
  std::array<__user_cap_data_struct, 2> sets{};
  if (syscall(SYS_capget, &header, sets.data()) != 0) return;
  for (auto* set : {&sets[0].effective, &sets[0].permitted, &sets[0].inheritable})
    *set &= ~CAP_TO_MASK(CAP_SYS_PTRACE);
  syscall(SYS_capset, &header, sets.data());
}

}  // namespace

void serve_as_worker(int socket) {
  Worker worker(settle_on_cores());
  usable_cores();  // it counts once, which must not be while this thread is pinned
  answer_requests(socket, [&](std::string request, std::vector<File>& descriptors) {
    return worker.answer(std::move(request), descriptors);
  });
}

int worker_main(const Variables& variables) {
  // The loader and the C library read theirs only when a program starts.
  if (!variables.empty()) {
    set_variables(variables);
    execl(main_program().c_str(), main_program().c_str(), worker_flag, nullptr);
    return exit_own_fault;
  }
  continue_below_keeper();
  return work_below_keeper();
}

int work_below_keeper() {
  settle_in_subprocess();
  // So that Leftovers also sees the children of a solution's children.
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  // If memory runs out, the kernel should pick this process and no other.
  std::ofstream("/proc/self/oom_score_adj") << 1000;
  give_up_tracing();
  serve_as_worker(inherited_socket);
  return exit_ok;
}

}  // namespace histofw
