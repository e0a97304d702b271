#pragma once

#include <cstddef>

namespace seqsweep {

/// A part of the cache's budget, for work that one fit keeps to itself. It goes back with this object.
class CacheLoan {
 public:
  CacheLoan() = default;
  CacheLoan(const CacheLoan&) = delete;
  CacheLoan& operator=(const CacheLoan&) = delete;
  ~CacheLoan();

  /// False when there is no more to lend.
  bool extend(std::size_t bytes);

 private:
  std::size_t bytes_ = 0;
};

/// The most that has been on loan at once.
std::size_t most_bytes_lent();

}  // namespace seqsweep
