#pragma once

#include "data/similarity.hpp"
#include "data/strands.hpp"

namespace seqsweep {

struct StrandPlace {
  std::uint32_t strand;
  std::uint32_t offset;
};

/// Decides whether two strands match by an alignment that passes through a given place in each.
class Aligner {
 public:
  Aligner(const Strands& strands, const MatchRule& rule) : strands_(strands), rule_(rule) {}

  /// The least length of a match between two strands.
  [[nodiscard]] std::size_t needed_length(std::size_t a, std::size_t b) const;

  [[nodiscard]] int allowed_differences(int length) const {
    return static_cast<int>((1 - rule_.identity) * length + 1e-6);
  }

  /// Whether the strands overlap far enough for a match through these places. It reads no base.
  [[nodiscard]] bool has_room(StrandPlace a, StrandPlace b) const;

  bool matches(StrandPlace a, StrandPlace b);

 private:
  /// How far an alignment gets to one side, for each number of differences.
  struct Reach {
    std::vector<int> lengths;
    std::vector<int> novel_bases;
  };

  void extend(auto a, auto b, int most_differences, Reach& reach);

  const Strands& strands_;
  MatchRule rule_;
  int best_score_ = 0;
  Reach left_;
  Reach right_;
  std::vector<int> front_;
};

}  // namespace seqsweep
