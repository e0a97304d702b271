#pragma once

#include <functional>
#include <memory>

#include "seqsweep/digest.hpp"

namespace seqsweep {

struct CacheEntry {
  std::shared_ptr<const void> value;
  std::size_t bytes = 0;
};

std::shared_ptr<const void> find_or_compute(const Digest& key, const std::function<CacheEntry()>& compute);

/// Shares work between the fits of one process. `key` must cover everything that `compute` reads, so
/// that a hit and a miss give the same bits. The result needs a `bytes()` member. When two threads ask
/// at once, one computes and the other waits.
template <class Compute>
auto cached(const Digest& key, Compute compute) {
  using Result = decltype(compute());
  return std::static_pointer_cast<const Result>(find_or_compute(key, [&] {
    auto value = std::make_shared<const Result>(compute());
    return CacheEntry{value, value->bytes()};
  }));
}

/// For each thread that computes, where memory is plentiful.
inline constexpr std::size_t kDefaultCacheBudget = std::size_t{768} << 20;

/// Past this many bytes the least recently used entries go. The newest always stays.
void set_cache_budget(std::size_t bytes);

/// What the entries hold now.
std::size_t cache_bytes();

void clear_cache();

}  // namespace seqsweep
