// Uses all that release 1.1 gives a problem.
#include <histofw/problem.hpp>

#include <algorithm>
#include <cmath>

struct Point {
  float x, y;
};

void reference(const unsigned char* steps, Point* points, int* moved, int count, float by,
               bool up) {
  for (int at = 0; at < count; ++at) {
    (up ? points[at].y : points[at].x) += by * steps[at];
    *moved += steps[at] != 0;
  }
}

HISTOFW_PROBLEM("walk", reference, [](histofw::Setup& setup) {
  const auto file = setup.file();
  const int count = file ? file->size() : setup.size("count", 1000, 1, 1 << 20);
  const float by = setup.key("by", 0.5, -8, 8);
  setup.require(by != 0, "by must not be 0");
  const auto steps = setup.input<unsigned char>(
      "steps", {count}, [](std::span<unsigned char> values, histofw::Random& random) {
        for (auto& value : values)
          value = random.between(0, 3) + random.below(2) +
                  (random.fraction() < random.between(0.2, 0.8));
        std::shuffle(values.begin(), values.end(), random);
      });
  if (file) setup.assign(steps, std::vector<unsigned char>(file->begin(), file->end()));
  const auto points = setup.inout<Point>("points", {count});
  const auto moved = setup.output<int>("moved", {1});
  setup.tolerance(1e-5);
  setup.operations(2.0 * count);
  setup.least_bytes(17.0 * count);
  if (setup.key("judged", false)) {
    setup.check([&]() -> std::string {
      for (std::size_t at = 0; at < points.size(); ++at) {
        const Point from = points.initial()[at], to = points[at];
        if (!(std::abs(to.x - from.x + to.y - from.y - by * steps[at]) < 1e-3))
          return "a wrong step";
      }
      return std::ranges::equal(moved, moved.expected()) ? "" : "a wrong count";
    });
  }
  return std::tuple(steps, points, moved, count, by, setup.choice("way", {"across", "up"}) == "up");
})
