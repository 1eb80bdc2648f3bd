// From a problem to launches. Nothing here keeps state, so any threads and streams may call it.
#include <cuda_runtime_api.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "job.hpp"

namespace histofw::hist::gpu {
namespace {

constexpr uint64_t most_sorting_bytes = 256 << 20;
constexpr uint64_t scratch_alignment = 256;
constexpr uint64_t spare_scratch_bytes = scratch_alignment + 2 * sizeof(Attempt);
constexpr uint64_t fixed_bytes_per_bin = sizeof(FixedSum) + sizeof(uint32_t);

void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(error));
}

uint32_t attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, which, device));
  return static_cast<uint32_t>(value);
}

Hardware hardware_for(const Problem& problem, const Options& options) {
  const bool is_short = problem.rows * std::max(problem.length, problem.bins()) <= 1 << 15;
  return {options.saves_host_time && is_short ? 1 : attribute(cudaDevAttrMultiProcessorCount),
          attribute(cudaDevAttrMaxThreadsPerMultiProcessor),
          std::min(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin), options.most_shared_bytes),
          options.reads_once ? 1U : 8U};
}

void launch(Kernel kernel, Job& job, uint64_t blocks, cudaStream_t stream) {
  const void* const function = reinterpret_cast<const void*>(kernel);
  // The same limit every time, so that no thread lowers it under another.
  if (job.plan.shared_bytes > 48 << 10) {
    check(
        cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                             static_cast<int>(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))));
  }
  void* arguments[] = {&job};
  job.is_cooperative = (job.words_to_zero != 0 && blocks > 1) || job.plan.round_tiles != 0;
  const auto start = [&](auto* how) {
    return how(function, dim3(blocks), dim3(block_size), arguments, job.plan.shared_bytes, stream);
  };
  if (job.is_cooperative) {
    const cudaError_t error = start(cudaLaunchCooperativeKernel);
    if (error != cudaErrorCooperativeLaunchTooLarge && error != cudaErrorNotSupported) {
      return check(error);
    }
    // Under MPS a context may have fewer multiprocessors than its card reports. The blocks then
    // cannot wait for each other, which only zeroing and sorting need.
    cudaGetLastError();
    if (job.words_to_zero != 0) {
      check(cudaMemsetAsync(job.to_zero, 0, 4 * uint64_t{job.words_to_zero}, stream));
    }
    job.is_cooperative = false;
    job.words_to_zero = job.plan.round_tiles = 0;
  }
  check(start(cudaLaunchKernel));
}

Kernel kernel_for(const Plan& plan) {
  if (plan.method >= Method::extremes) return extremes_kernel(plan);
  if (plan.method >= Method::guess_scale) return fixed_sums_kernel(plan);
  if (plan.method >= Method::sums) return sums_kernel(plan);
  if (plan.method == Method::columns) return column_kernel(plan);
  if (plan.method == Method::byte_tables) return byte_table_kernel(plan);
  if (plan.method == Method::warp_tables) return row_kernel(plan);
  return plan.method == Method::sparse ? sparse_kernel(plan) : table_kernel(plan);
}

// Code that the driver compiled for another card than it was written for may fit only once.
Plan plan_for(const Problem& piece, Method kind, Hardware hardware, uint64_t scratch_bytes) {
  const Plan plan = make_plan(piece, kind, hardware, scratch_bytes);
  if (plan.is_alone) return plan;
  cudaFuncAttributes kernel{};
  check(cudaFuncGetAttributes(&kernel, reinterpret_cast<const void*>(kernel_for(plan))));
  if (kernel.numRegs <= 32) return plan;
  hardware.threads_per_multiprocessor = block_size;
  return make_plan(piece, kind, hardware, scratch_bytes);
}

template <class T>
T* advanced(T* pointer, uint64_t bytes) {
  using Byte = std::conditional_t<std::is_const_v<T>, const char, char>;
  return pointer == nullptr ? nullptr : static_cast<Byte*>(pointer) + bytes;
}

// To the second launch, the parts are rows of keys with weights.
Job job_for_parts(const Job& staged) {
  const Staging& staging = staged.plan.staging;
  Job job{};
  job.plan = {.method = Method::part_sums,
              .blocks = staging.parts,
              .slots = staging.part_bins,
              .shared_bytes = static_cast<uint32_t>(sums_bytes(staging.part_bins)),
              .staging = staging};
  job.rows = staging.parts;
  job.bins = job.result_stride = staging.part_bins;
  job.sample_stride = uint64_t{staging.columns} * Staging::depth;
  job.result = staged.result;
  job.scratch = staged.scratch;
  job.rules[0].samples = advanced(staged.scratch, Staging::keys_offset);
  job.rules[0].first_value = 1;
  job.weights = {{advanced(staged.scratch, staging.weights_offset()), staged.weights.type}};
  return job;
}

// The part of a problem that one launch takes, from a row and a sample of it on. Its rows are whole
// groups of columns, or lie within one.
Problem piece_of(const Problem& problem, uint64_t row, uint64_t sample) {
  const bool takes_groups =
      problem.columns * std::max<uint64_t>(problem.bins(), 16) <= samples_per_launch;
  const uint64_t group = takes_groups ? problem.columns : 1;
  const uint64_t most_groups =
      samples_per_launch / std::max(problem.length, problem.bins()) / group;
  Problem piece = problem.from(row, sample);
  piece.rows = std::min(std::max<uint64_t>(most_groups, 1) * group,
                        takes_groups ? piece.rows : problem.columns - row % problem.columns);
  piece.length = std::min(piece.length, samples_per_launch / group / 16 * 16);
  return piece;
}

bool is_empty(const Problem& problem) {
  return problem.length == 0 || problem.rows == 0 || reachable_bins(problem) == 0;
}
bool is_fixed(const Problem& problem) {
  return problem.content == Content::sums && problem.deterministic;
}
Method plain_method(const Problem& problem) {
  if (problem.content == Content::counts) return Method::tables;
  return problem.content == Content::sums ? Method::sums : Method::extremes;
}

class Call {
 public:
  Call(const Problem& problem, void* result, const Options& options)
      : problem_(problem),
        result_(result),
        options_(options),
        hardware_(hardware_for(problem, options)),
        cell_bytes_(options.is_narrow ? 4 : 8),
        cells_(problem.rows * problem.bins()) {
    const uint64_t gap =
        -reinterpret_cast<std::uintptr_t>(options.scratch.data) % scratch_alignment;
    if (options.scratch.data == nullptr || options.scratch.bytes < gap) return;
    scratch_ = {advanced(options.scratch.data, gap), options.scratch.bytes - gap};
  }

  void run() {
    if (options_.largest != nullptr) zero(options_.largest, sizeof(uint64_t));
    if (is_empty(problem_)) {
      zero(result_, problem_.add ? 0 : cells_ * cell_bytes_);
    } else if (is_fixed(problem_)) {
      sum_deterministically();
    } else if (const std::optional<Plan> plan = begin_attempt(0)) {
      zero(result_, problem_.add ? 0 : cells_ * cell_bytes_);
      start(job_for(problem_, 0, *plan));
      runs_if_ = &attempt_->has_failed;
      pass(Method::tables, false);
    } else {
      pass(plain_method(problem_), !problem_.add);
    }
    if (plain_method(problem_) == Method::extremes) for_each_cell(Method::keys_to_doubles);
    if (edges_.data != nullptr) write_edges(problem_.axes[0], edges_, options_.stream);
  }

 private:
  void sum_deterministically() {
    const uint64_t bytes = cells_ * fixed_bytes_per_bin;
    if (scratch_.bytes < bytes) {
      throw std::invalid_argument("deterministic sums need " +
                                  std::to_string(scratch_bytes(problem_)) + " bytes of scratch");
    }
    zero(scratch_.data, bytes);
    if (const std::optional<Plan> plan = begin_attempt(bytes)) {
      start(job_for(problem_, 0, {.method = Method::guess_scale}));
      runs_if_ = &attempt_->scale;
      start(job_for(problem_, 0, *plan));
      runs_if_ = &attempt_->has_failed;
    }
    pass(Method::scales, false);
    pass(Method::fixed_sums, false);
    for_each_cell(Method::fixed_sums_to_doubles);
  }

  // An attempt reports at the end of the scratch memory, if that has more than `used` bytes.
  std::optional<Plan> begin_attempt(uint64_t used) {
    if (scratch_.bytes < used + 2 * sizeof(Attempt)) return std::nullopt;
    const std::optional<Plan> plan = plan_attempt(problem_, hardware_);
    if (!plan) return std::nullopt;
    scratch_.bytes = (scratch_.bytes / sizeof(Attempt) - 1) * sizeof(Attempt);
    attempt_ = static_cast<Attempt*>(advanced(scratch_.data, scratch_.bytes));
    return plan;
  }

  void for_each_cell(Method method) const {
    for (uint64_t first = 0; first < cells_; first += most_bins) {
      Job job = job_at(first);
      job.bins = static_cast<uint32_t>(std::min(cells_ - first, most_bins));
      job.plan = {.method = method,
                  .blocks = static_cast<uint32_t>(divide_up(job.bins, block_size))};
      start(job);
    }
  }

  void start(Job job) const { launch(kernel_for(job.plan), job, job.plan.blocks, options_.stream); }

  void zero(void* start, uint64_t bytes) const {
    if (bytes != 0) check(cudaMemsetAsync(start, 0, bytes, options_.stream));
  }

  Job job_at(uint64_t cell) const {
    Job job{};
    job.result = advanced(result_, cell * cell_bytes_);
    job.is_narrow = options_.is_narrow;
    job.add = problem_.add;
    job.scratch = scratch_.data;
    job.largest = options_.largest;
    job.content = problem_.content;
    job.centers = problem_.centers == nullptr ? nullptr : problem_.centers + cell;
    job.attempt = attempt_;
    job.runs_if = runs_if_;
    if (is_fixed(problem_)) {
      auto* const sums = static_cast<FixedSum*>(scratch_.data);
      job.fixed_sums = sums + cell;
      job.scales = reinterpret_cast<uint32_t*>(sums + cells_) + cell;
    }
    return job;
  }

  Job job_for(const Problem& piece, uint64_t row, const Plan& plan) const {
    // Most tables start at the first bin that a sample can reach.
    const bool has_all_bins =
        plan.joined_rows != 0 || plan.method == Method::columns || !piece.has_one_plain_axis();
    const uint32_t skipped = has_all_bins ? 0 : piece.axes[0].first_bin;
    Job job = job_at(row * piece.bins() + skipped);
    job.plan = plan;
    const uint64_t group = std::max(plan.joined_rows, 1U);
    job.length = static_cast<uint32_t>(group * piece.length);
    job.rows = static_cast<uint32_t>(divide_up(piece.rows, group));
    job.result_stride = static_cast<uint32_t>(group * piece.bins());
    job.bins = has_all_bins ? job.result_stride : reachable_bins(piece);
    job.sample_stride = job.length;
    job.row_length = static_cast<uint32_t>(piece.length);
    job.all_length = static_cast<uint32_t>(piece.rows * piece.length);
    job.all_bins = static_cast<uint32_t>(piece.rows * piece.bins());
    job.is_dense = piece.is_dense();
    job.columns = static_cast<uint32_t>(std::min(piece.columns, piece.rows));
    job.axis_count = piece.axis_count;
    std::ranges::copy(piece.rules(), job.rules);
    job.rules[0].first_bin -= skipped;
    job.weights = piece.weights;
    return job;
  }

  void pass(Method kind, bool zeroes) {
    for (uint64_t row = 0, sample = 0; row < problem_.rows;) {
      const Problem piece = piece_of(problem_, row, sample);
      const Plan plan = plan_for(piece, kind, hardware_, scratch_.bytes);
      Job job = job_for(piece, row, plan);
      if (zeroes && row == 0 && sample == 0) zero_before(job, kind);
      // A launch less counts in a short call.
      if (plan.method == Method::tables && plan.is_alone && runs_if_ == nullptr)
        job.edges = std::exchange(edges_, {});
      plan.method == Method::staged_sums ? launch_staged(piece, row, plan) : start(job);
      sample = (sample + piece.length) % problem_.length;
      if (sample == 0) row += piece.rows;
    }
  }

  void launch_staged(const Problem& piece, uint64_t row, const Plan& plan) const {
    for (uint64_t sample = 0; sample < piece.length; sample += plan.staging.round_length()) {
      Problem round = piece.from(0, sample);
      round.length = std::min<uint64_t>(round.length, plan.staging.round_length());
      const Job job = job_for(round, row, plan);
      zero(job.scratch, sizeof(uint32_t));
      start(job);
      start(job_for_parts(job));
    }
  }

  // The kernel does that itself if its blocks are enough to do it quickly.
  void zero_before(Job& job, Method kind) const {
    job.replaces_result = job.plan.method == Method::warp_tables && job.rows == problem_.rows;
    if (job.replaces_result) return;
    const uint64_t bytes = cells_ * cell_bytes_;
    if (kind != Method::tables || job.plan.method == Method::columns ||
        reinterpret_cast<std::uintptr_t>(result_) % 16 != 0 ||
        bytes > uint64_t{job.plan.blocks} << 18) {
      return zero(result_, bytes);
    }
    job.to_zero = result_;
    job.words_to_zero = static_cast<uint32_t>(bytes / 4);
  }

  const Problem& problem_;
  void* result_;
  const Options& options_;
  Hardware hardware_;
  uint64_t cell_bytes_;
  uint64_t cells_;
  Scratch scratch_;
  Edges edges_ = options_.edges;  // until they are written
  Attempt* attempt_ = nullptr;
  const uint32_t* runs_if_ = nullptr;
};

}  // namespace

size_t scratch_bytes(const Problem& problem, const Options& options) {
  if (is_empty(problem)) return 0;
  if (is_fixed(problem))
    return problem.rows * problem.bins() * fixed_bytes_per_bin + spare_scratch_bytes;
  if (problem.length < least_long_input) return 0;
  const Hardware hardware = hardware_for(problem, options);
  const Plan plan = make_plan(piece_of(problem, 0, 0), plain_method(problem), hardware,
                              most_sorting_bytes - spare_scratch_bytes);
  if (plan.method == Method::staged_sums) return plan.staging.scratch_bytes() + spare_scratch_bytes;
  if (plan.round_tiles != 0)
    return sorting_scratch_bytes(plan.round_tiles, plan.copy_bits) + spare_scratch_bytes;
  return plan_attempt(problem, hardware) ? spare_scratch_bytes : 0;
}

void run(const Problem& problem, void* result, const Options& options) {
  if (problem.rows * problem.bins() != 0) Call(problem, result, options).run();
}

Extremes find_extremes(Pointer samples, uint64_t length, uint64_t stride, const Options& options) {
  uint64_t found[2] = {};
  check(cudaMemsetAsync(options.scratch.data, 0, sizeof found, options.stream));
  Job job{};
  job.result = options.scratch.data;
  job.sample_stride = stride;
  job.rules[0].type = samples.type;
  for (uint64_t first = 0; first < length; first += samples_per_launch * stride) {
    job.rules[0].samples = advanced(samples.data, first * size_of(samples.type));
    job.length = std::min(divide_up(length - first, stride), samples_per_launch);
    const uint64_t most = attribute(cudaDevAttrMultiProcessorCount);
    launch(range_kernel(), job, std::min(divide_up(job.length, block_size), most), options.stream);
  }
  check(cudaMemcpyAsync(found, job.result, sizeof found, cudaMemcpyDeviceToHost, options.stream));
  wait(options.stream);
  return {~found[0], found[1]};
}

void write_edges(const Rule& rule, Edges edges, CUstream_st* stream) {
  Job job{};
  job.rules[0] = rule;
  job.edges = edges;
  launch(edges_kernel(), job, rule.bins / block_size + 1, stream);
}

uint64_t wait(CUstream_st* stream, const uint64_t* word) {
  uint64_t value = 0;
  if (word != nullptr) {
    check(cudaMemcpyAsync(&value, word, sizeof value, cudaMemcpyDeviceToHost, stream));
  }
  check(cudaStreamSynchronize(stream));
  return value;
}

int switch_device(int device) {
  int before = 0;
  check(cudaGetDevice(&before));
  if (before != device) check(cudaSetDevice(device));
  return before;
}

}  // namespace histofw::hist::gpu
