// Grows an alignment by furthest-reaching diagonals (Ukkonen 1985), so its cost is set by its differences.

#include "data/aligner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace seqsweep {
namespace {

constexpr int kUnreached = -(1 << 30);

/// A strand as seen from a place in it, to the right for a step of 1 and to the left for -1.
template <int Step>
struct Ray {
  const std::uint8_t* origin;
  int size;

  Ray(Bases bases, std::size_t offset)
      : origin(bases.data() + offset), size(static_cast<int>(Step > 0 ? bases.size() - offset : offset)) {}
  std::uint8_t operator[](int distance) const { return origin[Step > 0 ? distance : -1 - distance]; }
};

void count_novel(auto novelty, const std::vector<int>& lengths, std::vector<int>& counts) {
  counts.clear();
  int count = 0;
  int distance = 0;
  for (const int length : lengths) {
    while (distance < length) count += novelty[distance++];
    counts.push_back(count);
  }
}

/// Enough that unrelated records hardly ever match by chance, whatever repeats they have in common.
int novel_bases_needed(int differences) {
  return 14 + 5 * differences / 2;
}

}  // namespace

std::size_t Aligner::needed_length(std::size_t a, std::size_t b) const {
  const auto shorter = static_cast<double>(std::min(strands_[a].size(), strands_[b].size()));
  return std::max(kShortestMatch, static_cast<std::size_t>(std::ceil(rule_.coverage * shorter)));
}

bool Aligner::has_room(StrandPlace a, StrandPlace b) const {
  const std::size_t ahead =
      std::min(strands_[a.strand].size() - a.offset, strands_[b.strand].size() - b.offset);
  return std::min(a.offset, b.offset) + ahead >= needed_length(a.strand, b.strand);
}

void Aligner::extend(auto a, auto b, int most_differences, Reach& reach) {
  reach.lengths.clear();
  front_.assign(2 * most_differences + 3, kUnreached);
  int* furthest = front_.data() + most_differences + 1;  // Bases of `a`, by how many more `b` has given.
  furthest[0] = -1;
  const int score_before = best_score_;
  int length = 0;
  for (int differences = 0; differences <= most_differences; ++differences) {
    int below = kUnreached;
    for (int shift = -differences; shift <= differences; ++shift) {
      const int end = std::min(a.size, b.size - shift);
      int place = std::min(std::max({furthest[shift] + 1, furthest[shift + 1] + 1, below}), end);
      if (place < std::max(0, -shift)) place = kUnreached;
      while (place >= 0 && place < end && a[place] == b[place + shift]) ++place;
      below = std::exchange(furthest[shift], place);
      length = std::max(length, place + std::min(shift, 0));
    }
    reach.lengths.push_back(length);
    // Unrelated DNA gains about two bases a difference. A good start earns the patience to cross a gap.
    const int score = score_before + length - 4 * differences;
    best_score_ = std::max(best_score_, score);
    if (length == std::min(a.size, b.size) || score < best_score_ - std::min(12 + best_score_ / 2, 100))
      return;
  }
}

bool Aligner::matches(StrandPlace a, StrandPlace b) {
  const auto needed = static_cast<int>(needed_length(a.strand, b.strand));
  // A much longer match nearly always holds one of the needed length.
  const int most_differences = allowed_differences(needed + needed / 4) + 1;
  best_score_ = 0;
  extend(Ray<1>(strands_[a.strand], a.offset), Ray<1>(strands_[b.strand], b.offset), most_differences,
         right_);
  extend(Ray<-1>(strands_[a.strand], a.offset), Ray<-1>(strands_[b.strand], b.offset), most_differences,
         left_);
  if (left_.lengths.back() + right_.lengths.back() < needed) return false;

  count_novel(Ray<1>(strands_.novelty(a.strand), a.offset), right_.lengths, right_.novel_bases);
  count_novel(Ray<-1>(strands_.novelty(a.strand), a.offset), left_.lengths, left_.novel_bases);
  for (std::size_t left = 0; left < left_.lengths.size(); ++left) {
    for (std::size_t right = 0; right < right_.lengths.size(); ++right) {
      const int length = left_.lengths[left] + right_.lengths[right];
      const auto differences = static_cast<int>(left + right);
      if (length >= needed && differences <= allowed_differences(length) &&
          left_.novel_bases[left] + right_.novel_bases[right] >= novel_bases_needed(differences)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace seqsweep
