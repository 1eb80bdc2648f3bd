#include <stdexcept>

#include "cpu.hpp"

namespace histofw::hist {
namespace {

// Edges in device memory cannot be checked without waiting, but these can.
void check_edges(const Rule& rule) {
  if (rule.kind != Rule::Kind::edges) return;
  const Order<uint64_t> order(rule.type);
  const auto* const integers = static_cast<const uint64_t*>(rule.edges.data);
  for (uint32_t bin = 0; bin < rule.bins; ++bin) {
    if (rule.has_integer_edges() ? order.rank(integers[bin]) > order.rank(integers[bin + 1])
                                 : !(rule.edge(bin) <= rule.edge(bin + 1))) {
      throw std::invalid_argument("the edges must increase monotonically, and hold no NaN");
    }
  }
}

Problem checked(const Request& request, Pointer result) {
  const Problem problem = Problem::to_run(request, result);
  for (const Rule& rule : problem.rules()) check_edges(rule);
  return problem;
}

}  // namespace

void histogram(const Request& request, uint64_t* counts, int threads) {
  cpu::count(checked(request, counts), counts, threads);
}

void histogram(const Request& request, double* sums, int threads) {
  cpu::sum(checked(request, sums), sums, threads);
}

}  // namespace histofw::hist
