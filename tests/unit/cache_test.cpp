#include <atomic>
#include <thread>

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
