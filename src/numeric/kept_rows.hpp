#pragma once

#include "base/cache_loan.hpp"
#include "seqsweep/feature_matrix.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

/// Rows of measures that a solver may come back to, as many as the cache lends room for.
class KeptRows {
 public:
  explicit KeptRows(std::size_t rows) : values_(rows) {}

  /// Null for a row that is not kept.
  [[nodiscard]] const float* find(std::uint32_t row) const {
    return values_[row].empty() ? nullptr : values_[row].data();
  }

  /// Keeps a row that is not kept yet, perhaps in place of another. All are of one length.
  void keep(std::uint32_t row, std::span<const float> values) {
    if (loan_.extend(values.size_bytes())) {
      kept_.push_back(row);
    } else if (kept_.empty()) {
      return;
    } else {
      // A solver goes round its rows, so the oldest would be the one that it needs next.
      values_[row].swap(values_[std::exchange(kept_[random_.below(kept_.size())], row)]);
    }
    values_[row].assign(values.begin(), values.end());
  }

 private:
  CacheLoan loan_;
  std::vector<Aligned<float>> values_;
  Indices kept_;
  Random random_{Seed{}};
};

}  // namespace seqsweep
