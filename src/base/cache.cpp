#include "seqsweep/cache.hpp"

#include <future>
#include <list>
#include <mutex>
#include <unordered_map>

#include "base/cache_loan.hpp"

namespace seqsweep {
namespace {

class Cache {
 public:
  std::shared_ptr<const void> find_or_compute(const Digest& key, const std::function<CacheEntry()>& compute) {
    std::unique_lock lock(mutex_);
    if (const auto found = slots_.find(key); found != slots_.end()) {
      Slot& slot = found->second;
      if (slot.age != by_age_.end()) by_age_.splice(by_age_.end(), by_age_, slot.age);
      const auto value = slot.value;
      lock.unlock();
      return value.get();
    }
    std::promise<std::shared_ptr<const void>> promise;
    slots_.emplace(key, Slot{promise.get_future().share(), 0, by_age_.end()});
    lock.unlock();
    try {
      const CacheEntry entry = compute();
      promise.set_value(entry.value);
      admit(key, entry.bytes + kSlotBytes);
      return entry.value;
    } catch (...) {
      promise.set_exception(std::current_exception());
      lock.lock();
      slots_.erase(key);
      throw;
    }
  }

  void set_budget(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    budget_ = bytes;
  }

  /// Entries make way, but a third of the budget stays theirs.
  bool lend(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    if (lent_ + bytes > budget_ / 3 * 2) return false;
    lent_ += bytes;
    most_lent_ = std::max(most_lent_, lent_);
    keep_to_budget();
    return true;
  }

  void take_back(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    lent_ -= bytes;
  }

  std::size_t most_lent() {
    const std::scoped_lock lock(mutex_);
    return most_lent_;
  }

  std::size_t held() {
    const std::scoped_lock lock(mutex_);
    return held_;
  }

  void clear() {
    const std::scoped_lock lock(mutex_);
    while (!by_age_.empty()) evict_oldest();
  }

 private:
  static constexpr std::size_t kSlotBytes = 512;

  struct Slot {
    std::shared_future<std::shared_ptr<const void>> value;
    std::size_t bytes;
    std::list<Digest>::iterator age;  // The end while the value is being computed.
  };

  void admit(const Digest& key, std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    Slot& slot = slots_.at(key);
    slot.bytes = bytes;
    slot.age = by_age_.insert(by_age_.end(), key);
    held_ += bytes;
    keep_to_budget();
  }

  void keep_to_budget() {
    while (held_ + lent_ > budget_ && by_age_.size() > 1) evict_oldest();
  }

  void evict_oldest() {
    held_ -= slots_.at(by_age_.front()).bytes;
    slots_.erase(by_age_.front());
    by_age_.pop_front();
  }

  std::mutex mutex_;
  std::unordered_map<Digest, Slot> slots_;
  std::list<Digest> by_age_;
  std::size_t held_ = 0;
  std::size_t lent_ = 0;
  std::size_t most_lent_ = 0;
  std::size_t budget_ = kDefaultCacheBudget;
};

Cache& process_cache() {
  static Cache cache;
  return cache;
}

}  // namespace

std::shared_ptr<const void> find_or_compute(const Digest& key, const std::function<CacheEntry()>& compute) {
  return process_cache().find_or_compute(key, compute);
}

void set_cache_budget(std::size_t bytes) {
  process_cache().set_budget(bytes);
}

std::size_t cache_bytes() {
  return process_cache().held();
}

CacheLoan::~CacheLoan() {
  process_cache().take_back(bytes_);
}

bool CacheLoan::extend(std::size_t bytes) {
  const bool is_lent = process_cache().lend(bytes);
  if (is_lent) bytes_ += bytes;
  return is_lent;
}

std::size_t most_bytes_lent() {
  return process_cache().most_lent();
}

void clear_cache() {
  process_cache().clear();
}

}  // namespace seqsweep
