// Runs cases one after another in a worker, which it replaces whenever it must.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <set>
#include <string>

#include "experiment/case.hpp"
#include "runner/machine.hpp"
#include "runner/worker_process.hpp"

namespace histofw {

class Service;

struct RunOptions {
  const File* answer = nullptr;  // gets the --save form of the first answer
  bool screening = false;        // run on the input's screening part
};

class Executor {
 public:
  explicit Executor(Mode mode);
  ~Executor();

  // Called several times a second while the worker is busy.
  void on_tick(std::function<void(const std::string& phase)> tick) { tick_ = std::move(tick); }

  // Starts CUDA in the worker on first use. From then on every record names the GPU.
  const GpuSurvey& gpus();
  // Why the case cannot run on this machine or build, if a GPU is the cause.
  std::optional<std::string> missing_gpu(const Case& one);
  // GB/s, measured on first use. Empty, after a note, if that fails.
  std::optional<double> limit(const std::string& name, int device);
  // Of the input file and the plugin's library. Throws UsageError if one has changed since the last
  // call.
  std::map<std::string, std::string> file_checksums(const Case& one);

  // Whatever the plugin does, gives a record. Throws UsageError for a malformed input, and
  // Interrupted.
  Record run(const Case& one, const RunOptions& options = {});

 private:
  nlohmann::json ask(const nlohmann::json& request, double timeout_seconds = 0,
                     std::uint64_t memory_limit = 0);
  void replace_worker();
  void load_input(const Case& one);
  void add_limits(const Case& one, Record& record);
  void run_in_worker(const Case& one, const RunOptions& options, Record& record);
  void report_output(Record& record);

  Mode mode_;
  std::function<void(const std::string&)> tick_;
  std::unique_ptr<WorkerProcess> worker_;
  std::unique_ptr<Service> own_service_;
  std::string printed_;
  std::uint64_t memory_at_start_;

  std::optional<GpuSurvey> gpus_;
  std::map<std::pair<std::string, int>, std::optional<double>> limits_;
  struct KnownFile {
    std::filesystem::file_time_type written;
    std::string checksum;
  };
  std::map<std::filesystem::path, KnownFile> files_;
  std::optional<Case> loaded_;
  double load_ms_ = 0;
  std::set<std::string> notes_shown_;
};

}  // namespace histofw
