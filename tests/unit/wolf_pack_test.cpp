#include "methods/solvers/wolf_pack.hpp"

#include "seqsweep/serialization.hpp"
#include "support.hpp"

namespace seqsweep {
namespace {

/// The best subset is the first ten of forty columns.
void step(WolfPack& pack) {
  std::vector<double> errors;
  for (const Indices& subset : pack.subsets()) {
    const auto right = std::ranges::count_if(subset, [](std::uint32_t column) { return column < 10; });
    errors.push_back(10 + static_cast<double>(subset.size()) - 2 * static_cast<double>(right));
  }
  pack.step(errors);
}

TEST(WolfPack, EveryScheduleClosesInAndGoesItsOwnWay) {
  std::set<std::vector<double>> curves;
  for (int schedule = 0; schedule < 5; ++schedule) {
    WolfPack pack({.schedule = static_cast<WolfPack::Schedule>(schedule)}, 40, Seed{1});
    while (!pack.is_finished()) step(pack);
    EXPECT_EQ(pack.curve().size(), 80);
    EXPECT_TRUE(std::ranges::is_sorted(pack.curve(), std::greater()));
    EXPECT_LT(pack.curve().back(), pack.curve().front() / 2);
    curves.insert(pack.curve());
  }
  EXPECT_EQ(curves.size(), 5);
}

TEST(WolfPack, GoesOnAlikeFromASavedState) {
  WolfPack whole({}, 40, Seed{2});
  WolfPack interrupted = whole;
  while (!whole.is_finished()) {
    step(whole);
    interrupted = from_bytes<WolfPack>(to_bytes(interrupted));
    step(interrupted);
  }
  EXPECT_EQ(interrupted.curve(), whole.curve());
  EXPECT_EQ(interrupted.subsets(), whole.subsets());
}

}  // namespace
}  // namespace seqsweep
