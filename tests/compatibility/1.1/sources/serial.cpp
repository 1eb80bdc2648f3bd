#include <numeric>
#include <vector>

#ifndef PARTS
#define PARTS 1
#endif
static_assert(PARTS <= MOST_PARTS, "too many parts");

struct Point {
  float x, y;
};

static std::vector<int> counts;

void solve_setup(int, float, bool) { counts.resize(PARTS); }
void solve_teardown() { counts = {}; }

extern "C" void solve(const unsigned char* steps, Point* points, int* moved, int count, float by,
                      bool up) {
  counts.assign(PARTS, 0);
  for (int at = 0; at < count; ++at) {
    (up ? points[at].y : points[at].x) += by * steps[at];
    counts[at % PARTS] += steps[at] != 0;
  }
  *moved = std::accumulate(counts.begin(), counts.end(), 0);
}
