// The binary interface between host and plugin. Not for plugin authors: it changes with the ABI.
#pragma once

#include <histofw/algorithm.hpp>
#include <histofw/plugin_info.hpp>

#include <cstdint>
#include <exception>
#include <memory>
#include <new>
#include <string>
#include <utility>

#ifdef __CUDACC__
#include <histofw/cuda.cuh>
#endif

namespace histofw::detail {

// Raise this whenever a type that crosses the library boundary changes its layout.
inline constexpr std::uint32_t abi_version = 1;

struct Outcome {
  enum class Kind { done, unsupported, failed };
  Kind kind = Kind::done;
  std::string message = {};
};

// An algorithm with its workload's types erased.
class Driver {
 public:
  virtual ~Driver() = default;
  virtual Outcome initialize(const void* shape, const Parameters&, Context&) = 0;
  virtual Outcome prepare(const void* input, Context&) = 0;
  virtual Outcome run(Context&) = 0;
  virtual Outcome finalize(void* output, Context&) = 0;
  virtual Outcome release(Context&) = 0;
};

struct Entry {
  std::uint32_t abi_version;  // first in every version
  const char* workload;
  PluginInfo info;
  std::unique_ptr<Driver> (*create)();
};

template <class Algorithm>
class TypedDriver final : public Driver {
  using Problem = typename Algorithm::Problem;

 public:
  Outcome initialize(const void* shape, const Parameters& parameters, Context& context) override {
    return guarded([&] {
      algorithm_ = std::make_unique<Algorithm>();
      algorithm_->initialize(*static_cast<const typename Problem::Shape*>(shape), parameters,
                             context);
    });
  }
  Outcome prepare(const void* input, Context& context) override {
    return guarded(
        [&] { algorithm_->prepare(*static_cast<const typename Problem::Input*>(input), context); });
  }
  Outcome run(Context& context) override {
    return guarded([&] { algorithm_->run(context); });
  }
  Outcome finalize(void* output, Context& context) override {
    return guarded(
        [&] { algorithm_->finalize(*static_cast<typename Problem::Output*>(output), context); });
  }
  Outcome release(Context& context) override {
    return guarded([&] { algorithm_->release(context); });
  }

 private:
  template <class Phase>
  static Outcome guarded(const Phase& phase) {
    Outcome outcome;
    try {
      phase();
    } catch (const Unsupported& reason) {
      outcome = {Outcome::Kind::unsupported, reason.what()};
    } catch (const std::bad_alloc&) {
      outcome = {Outcome::Kind::failed, "out of host memory"};
    } catch (const std::exception& error) {
      outcome = {Outcome::Kind::failed, error.what()};
    } catch (...) {
      outcome = {Outcome::Kind::failed, "an exception that is no std::exception"};
    }
#ifdef __CUDACC__
    // Each library links its own CUDA runtime, so only this side can see a failed launch.
    const cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess && outcome.kind == Outcome::Kind::done) {
      outcome = {Outcome::Kind::failed,
                 "a CUDA call or launch failed unchecked: " + explain(error)};
    }
#endif
    return outcome;
  }

  std::unique_ptr<IAlgorithm<Problem>> algorithm_;
};

template <class Algorithm>
Entry make_entry(PluginInfo info) {
  return {abi_version, Algorithm::Problem::workload, std::move(info),
          []() -> std::unique_ptr<Driver> { return std::make_unique<TypedDriver<Algorithm>>(); }};
}

}  // namespace histofw::detail
