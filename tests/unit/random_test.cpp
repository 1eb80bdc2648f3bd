#include <histofw/random.hpp>

#include <set>

#include "tests/support/sandbox.hpp"

namespace histofw::test {

BOOST_AUTO_TEST_SUITE(unit_random)

BOOST_AUTO_TEST_CASE(a_draw_has_the_kind_of_its_ends_and_stays_between_them) {
  Random random(1);
  std::set<std::int64_t> small, any;
  std::set<double> reals;
  for (int draw = 0; draw < 100; ++draw) {
    small.insert(random.between(-1, 1));
    any.insert(random.between(INT64_MIN, INT64_MAX));
    reals.insert({random.between(-0.5, 0.5), random.between(0, 0.5F)});
  }
  BOOST_TEST((small == std::set<std::int64_t>{-1, 0, 1}));
  BOOST_TEST(any.size() == 100);
  BOOST_TEST((reals.size() == 200 && *reals.begin() >= -0.5 && *reals.rbegin() <= 0.5));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace histofw::test
