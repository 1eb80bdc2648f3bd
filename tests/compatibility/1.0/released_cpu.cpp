// Uses all that release 1.0 offers a CPU histogram plugin.
#include <histofw/histogram.hpp>

#include <algorithm>
#include <vector>

using namespace histofw;

class Released final : public IHistogramAlgorithm {
  void initialize(const Shape& shape, const Parameters& parameters, Context& context) override {
    if (parameters.choice("mode") == "refuse") throw Unsupported("asked to refuse");
    if (parameters.real("share") != 0.5 || !context.devices().empty() || context.stream()) {
      throw std::logic_error("the host broke a promise");
    }
    shape_ = shape;
    parts_ = static_cast<int>(parameters.integer("parts"));
    if (parameters.boolean("capped")) parts_ = std::min(parts_, context.threads());
  }
  void prepare(const Input& input, Context&) override { input_ = input; }
  void run(Context& context) override {
    const Context::Section timed = context.section("count", shape_.bytes() / shape_.sample_bytes());
    tables_.assign(parts_, std::vector<std::uint64_t>(shape_.bins()));
    context.parallel(parts_, [&](int part) {
      with_sample_type(shape_.sample_type, [&]<class Sample>(Sample) {
        for (std::uint64_t at = part; at < shape_.length; at += parts_) {
          const std::int64_t value = input_.samples<Sample>()[at];
          if (value < shape_.from_value || value > shape_.to_value) continue;
          ++tables_[part][value - shape_.from_value];
        }
      });
    });
  }
  void finalize(Output& output, Context&) override {
    std::fill(output.counts.begin(), output.counts.end(), 0);
    for (const auto& table : tables_) {
      for (std::size_t bin = 0; bin < table.size(); ++bin) output.counts[bin] += table[bin];
    }
  }
  void release(Context&) override { input_ = {.bytes = {}, .pinned = false}; }

  Shape shape_{};
  Input input_{};
  int parts_ = 0;
  std::vector<std::vector<std::uint64_t>> tables_;
};

HISTOFW_PLUGIN(Released,
               {.name = "released_cpu",
                .summary = "A CPU plugin of release 1.0",
                .placement = Placement::cpu,
                .multi_gpu = false,
                .parameters = {Parameter::integer("parts", 2, 1, 8, "Threads"),
                               Parameter::real("share", 0.5, 0, 1, "Must be one half"),
                               Parameter::boolean("capped", false, "No more threads than cores"),
                               Parameter::choice("mode", "count", {"count", "refuse"}, "Task")}})
