#pragma once

#include "seqsweep/sequences.hpp"

namespace seqsweep {

/// Records laid out for matching: strand 2i is the i-th record, and strand 2i + 1 its reverse complement.
class Strands {
 public:
  Strands(const SequenceSet& sequences, IndexSpan records);

  [[nodiscard]] std::size_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::size_t total_length() const { return bases_.size(); }
  Bases operator[](std::size_t strand) const { return part_of(bases_, strand); }

  /// 1 for each base that ends a word of four which the 32 places before it lack. That is 88% of random DNA,
  /// and almost nothing of a tandem repeat or a tract of two letters.
  [[nodiscard]] std::span<const std::uint8_t> novelty(std::size_t strand) const {
    return part_of(novelty_, strand);
  }

 private:
  [[nodiscard]] Bases part_of(Bases all, std::size_t strand) const {
    return all.subspan(starts_[strand], starts_[strand + 1] - starts_[strand]);
  }

  std::vector<std::uint8_t> bases_;
  std::vector<std::uint8_t> novelty_;
  std::vector<std::size_t> starts_{0};
};

}  // namespace seqsweep
