// Uses all of the histogram library of release 1.1.
#include <histofw/hist.hpp>

namespace hist = histofw::hist;

std::size_t count_everywhere(const float* samples, const void* halves, const double* edges,
                             std::uint64_t* counts, double* sums, void* scratch) {
  hist::Request request{samples, 8, hist::Bins::even(4, 0, 1)};
  hist::histogram(request, counts);
  hist::gpu_histogram(request, counts);

  request.samples = hist::Pointer(halves, hist::Type::f16);
  request.length = 4;
  request.bins = hist::Bins::edges(edges, 3);
  request.y_samples = "abcdefgh";
  request.y_bins = hist::Bins::values(8, 'a');
  request.weights = samples;
  request.rows = 2;
  request.add = true;
  request.deterministic = true;
  hist::histogram(request, sums, 2);
  hist::gpu_histogram(request, sums, nullptr,
                      hist::Scratch{scratch, hist::gpu_scratch_bytes(request)});
  return request.bins.size();
}
