// How a plugin describes itself to the host.
#pragma once

#include <histofw/parameters.hpp>

#include <string>
#include <vector>

namespace histofw {

// Where `run` does its work. This picks the clock and the hardware limit that it is held against.
enum class Placement {
  cpu,        // on host threads; needs no GPU
  gpu,        // on data that prepare put in device memory
  streaming,  // on the GPU, fetching the input from host memory during run
  hybrid,     // on host threads and the GPU together
};

struct PluginInfo {
  std::string name = {};     // letters, digits, '_' and '-'
  std::string summary = {};  // one line
  Placement placement = Placement::gpu;
  bool multi_gpu = false;  // splits its work over all of Context::devices(), and so takes --gpus
  std::vector<Parameter> parameters = {};
};

}  // namespace histofw
