#pragma once

#include "seqsweep/selector.hpp"

namespace seqsweep {

/// Keeps the leading columns of a ranking. One ranking serves every value of `keep`.
class RankingSelector : public Selector {
 public:
  explicit RankingSelector(const Parameters& parameters);

  /// `own`, after `keep`.
  static std::vector<Parameter> with_keep(std::vector<Parameter> own = {});

  /// How many of `columns` a value of `keep` means.
  static std::size_t kept(const Value& keep, std::size_t columns);

  /// Best first. Columns that are left out are never kept.
  [[nodiscard]] virtual Indices rank(const TrainingView& view, Seed seed) const = 0;

  /// Core-seconds to rank, roughly.
  [[nodiscard]] virtual double cost(const Shape& shape) const { return 2e-9 * shape.cells(); }

  [[nodiscard]] Selection select(const TrainingView& view, Seed seed) const final;
  double plan(const Dataset& data, Shape& shape) const final;

 protected:
  /// Highest first, with ties in column order and undefined scores last.
  static Indices by_score(std::vector<double> scores);

 private:
  Value keep_;
  Digest ranking_identity_;
};

}  // namespace seqsweep
