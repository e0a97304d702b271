#include "seqsweep/splitter.hpp"

#include <rapidcheck.h>

#include <set>

#include "support.hpp"

namespace seqsweep {
namespace {

/// A fixed seed, so that a failure can be repeated.
bool holds(const std::function<void()>& property) {
  setenv("RC_PARAMS", "seed=1", 0);
  return rc::check(property);
}

Indices arbitrary_indices(std::size_t count, std::uint32_t limit) {
  return *rc::gen::container<Indices>(count, rc::gen::resize(100, rc::gen::inRange(0U, limit)));
}

TEST(Splitter, UsesEveryRowOnceAndKeepsGroupsWhole) {
  EXPECT_TRUE(holds([] {
    const Indices groups = arbitrary_indices(*rc::gen::inRange(20, 200), 30);
    const std::size_t parts = *rc::gen::inRange(2, 8);
    RC_PRE(std::set(groups.begin(), groups.end()).size() >= parts);
    std::map<std::uint32_t, const Indices*> part_of_group;
    Indices seen;
    for (const Indices& part :
         deal_rows(arbitrary_indices(groups.size(), 4), groups, std::vector(parts, 1.0), Seed{parts})) {
      RC_ASSERT(!part.empty());
      for (const std::uint32_t row : part)
        RC_ASSERT(part_of_group.try_emplace(groups[row], &part).first->second == &part);
      seen.insert(seen.end(), part.begin(), part.end());
    }
    RC_ASSERT(std::ranges::is_permutation(seen, all_indices(groups.size())));
  }));
}

TEST(Splitter, SpreadsEachClassToWithinOneRow) {
  EXPECT_TRUE(holds([] {
    const Indices labels = arbitrary_indices(*rc::gen::inRange(20, 200), 4);
    const std::size_t parts = *rc::gen::inRange(2, 11);
    for (const Indices& part :
         deal_rows(labels, all_indices(labels.size()), std::vector(parts, 1.0), Seed{1})) {
      for (std::uint32_t label = 0; label < 4; ++label) {
        const double fair =
            static_cast<double>(std::ranges::count(labels, label)) / static_cast<double>(parts);
        RC_ASSERT(std::abs(static_cast<double>(std::ranges::count(take(labels, part), label)) - fair) < 1);
      }
    }
  }));
}

TEST(Splitter, HoldsOutTheAskedShareBySeed) {
  const Dataset data = random_dataset(300, 1, 3, Storage::bits, 1);
  const Split split = holdout_split(view_of(data, 300), 0.3, Seed{1});
  EXPECT_EQ(split.held_out.size(), 90);
  EXPECT_EQ(std::ranges::count(take(data.labels, split.held_out), 2), 30);
  EXPECT_EQ(holdout_split(view_of(data, 300), 0.3, Seed{1}).held_out, split.held_out);
  EXPECT_NE(holdout_split(view_of(data, 300), 0.3, Seed{2}).held_out, split.held_out);
}

}  // namespace
}  // namespace seqsweep
