// The judge and the worker as a library, which the adapter beside this file loads into Python.
#include "judge/judge.hpp"
#include "support/keeper.hpp"
#include "worker/gpu/gpu.hpp"
#include "worker/python_adapter.hpp"
#include "worker/worker.hpp"

extern "C" {

void histofw_continue_below_keeper() { histofw::continue_below_keeper(); }

int histofw_judge(const char* (*answer)(const char*)) {
  histofw::python_adapter().answer = answer;
  return histofw::judge_below_keeper();
}

// CUDA starts at once on `device`, unless that is -1, while the judge is still making the input.
int histofw_work(const char* (*answer)(const char*), int (*run)(), int device) {
  histofw::python_adapter() = {answer, run};
  try {
    if (device >= 0) histofw::gpu_runtime().synchronize(device);
  } catch (const std::exception&) {  // its first use fails again, and reports that
  }
  return histofw::work_below_keeper();
}
}
