#include <atomic>
#include <thread>

#include "base/cache_loan.hpp"
#include "support.hpp"

namespace seqsweep {
namespace {

struct Sized {
  std::size_t size;
  [[nodiscard]] std::size_t bytes() const { return size; }
};

TEST(Cache, DropsTheLeastRecentlyUsed) {
  clear_cache();
  set_cache_budget(25'000);
  std::string computed;
  for (const char name : std::string("abacab")) {
    cached(digest_of(std::string(1, name)), [&] {
      computed += name;
      return Sized{10'000};
    });
  }
  set_cache_budget(kDefaultCacheBudget);
  EXPECT_EQ(computed, "abcb");
}

TEST(Cache, LendsTwoThirdsOfItsBudgetAndMakesRoomForThem) {
  clear_cache();
  set_cache_budget(60'000);
  for (const int entry : {1, 2, 3, 4, 5}) cached(digest_of(entry), [] { return Sized{9000}; });
  {
    CacheLoan first;
    CacheLoan second;
    EXPECT_TRUE(first.extend(30'000));
    EXPECT_FALSE(second.extend(10'001));
    EXPECT_TRUE(second.extend(10'000));
    EXPECT_LE(cache_bytes(), 20'000);
    EXPECT_GE(cache_bytes(), 18'000);
  }
  EXPECT_GE(most_bytes_lent(), 40'000);
  EXPECT_TRUE(CacheLoan().extend(40'000));
  set_cache_budget(kDefaultCacheBudget);
}

TEST(Cache, ComputesOnceForManyThreadsAndKeepsNoFailure) {
  EXPECT_THROW(cached(digest_of("shared"), []() -> Sized { throw std::runtime_error("first try"); }),
               std::runtime_error);
  std::atomic<int> computations = 0;
  std::vector<std::jthread> threads(8);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      EXPECT_EQ(
          cached(digest_of("shared"), [&] { return Sized{static_cast<std::size_t>(++computations)}; })->size,
          1);
    });
  }
  threads.clear();
  EXPECT_EQ(computations, 1);
}

}  // namespace
}  // namespace seqsweep
