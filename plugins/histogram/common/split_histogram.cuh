#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "shared_kernel.cuh"

namespace histofw {

// For the algorithms that give each device a share of the input and a histogram of its own.
class SplitHistogram : public IHistogramAlgorithm {
 public:
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    const std::span<const Device> devices = context.devices();
    // Whole pages, so that each share is aligned as the input is.
    const std::uint64_t share_bytes =
        divide_up(divide_up(shape.bytes(), devices.size()), 4096) * 4096;
    for (const Device& device : devices) {
      check_cuda(cudaSetDevice(device.id));
      const std::uint64_t first = std::min(shape.bytes(), shares_.size() * share_bytes);
      shares_.push_back({device, first, std::min(share_bytes, shape.bytes() - first),
                         SharedKernel(shape, SharedKernel::Tuning::from(parameters)),
                         DeviceBuffer<Count>(shape.bins())});
    }
    if (shares_.size() > 1) partial_counts_.resize(shape.bins());
  }

  void finalize(Output& output, Context&) override {
    const std::span<Count> totals = as_counts(output.counts);
    for_each_share([&](Share& share) {
      if (&share == &shares_.front()) return share.counts.download(totals, share.device.stream);
      share.counts.download(partial_counts_, share.device.stream);
      std::transform(totals.begin(), totals.end(), partial_counts_.begin(), totals.begin(),
                     std::plus<>());
    });
  }

 protected:
  struct Share {
    Device device;
    std::uint64_t first_byte;
    std::uint64_t bytes;
    SharedKernel kernel;
    DeviceBuffer<Count> counts;
    DeviceBuffer<std::uint8_t> resident_input = {};  // for an algorithm that copies its share

    std::span<const std::uint8_t> part_of(std::span<const std::uint8_t> input) const {
      return input.subspan(first_byte, bytes);
    }
  };

  // With the share's device current.
  template <class Action>
  void for_each_share(const Action& action) {
    for (Share& share : shares_) {
      if (shares_.size() > 1) check_cuda(cudaSetDevice(share.device.id));
      action(share);
    }
  }

 private:
  std::vector<Share> shares_;
  std::vector<Count> partial_counts_;
};

}  // namespace histofw
