#include "methods/trees/candidate_list.hpp"

#include <array>

namespace seqsweep {

void CandidateList::begin_node(const OpenNode& node) {
  node_ = &node;
  width_ = node.channels.size();
  best_ = {};
  sides_.resize(width_ * kStride);
}

void CandidateList::offer_column(std::uint32_t column, std::span<const SortedEntry> entries,
                                 const double* sums) {
  if (entries.front().value == entries.back().value) return;
  if (node_->random_thresholds != nullptr) {
    const float threshold =
        threshold_between(entries.front().value, entries.back().value, node_->random_thresholds->uniform());
    double* below = offer_cut(column, threshold);
    for (auto entry = entries.begin(); entry->value <= threshold; ++entry) {
      for (std::size_t channel = 0; channel < width_; ++channel)
        below[channel * kStride] += sums[entry->source * width_ + channel];
    }
    return;
  }
  if (width_ == 2) return offer_every_cut<2>(column, entries, sums);
  width_ == 3 ? offer_every_cut<3>(column, entries, sums) : offer_every_cut<0>(column, entries, sums);
}

template <std::size_t kWidth>
void CandidateList::offer_every_cut(std::uint32_t column, std::span<const SortedEntry> entries,
                                    const double* sums) {
  const std::size_t width = kWidth > 0 ? kWidth : width_;
  std::array<double, kWidth> in_registers{};
  if (kWidth == 0) below_.assign(width, 0);
  double* const below = kWidth > 0 ? in_registers.data() : below_.data();
  double* const sides = sides_.data();
  Cut* const cuts = cuts_.data();
  for (const SortedEntry* entry = entries.data(); entry != &entries.back();) {
    if (count_ == kStride) score_batch();
    columns_.emplace_back(count_, column);
    std::size_t count = count_;
    for (const SortedEntry* end = entry + std::min<std::size_t>(&entries.back() - entry, kStride - count);
         entry != end; ++entry) {
      for (std::size_t channel = 0; channel < width; ++channel)
        sides[channel * kStride + count] = below[channel] += sums[entry->source * width + channel];
      const Cut cut{entry[0].value, entry[1].value};
      cuts[count] = cut;
      count += cut.lower < cut.upper ? 1 : 0;
    }
    count_ = count;
  }
}

double* CandidateList::offer_cut(std::uint32_t column, float threshold) {
  if (count_ == kStride) score_batch();
  columns_.emplace_back(count_, column);
  cuts_[count_] = {threshold, threshold};
  for (std::size_t channel = 0; channel < width_; ++channel) sides_[channel * kStride + count_] = 0;
  return &sides_[count_++];
}

void CandidateList::score_batch() {
  const BestCandidate best = node_->channels.best_candidate(node_->sums, sides_.data(), kStride, count_);
  if (best.score > best_.score) {
    const auto after =
        std::ranges::upper_bound(columns_, best.index, {}, [](const auto& entry) { return entry.first; });
    best_ = {std::prev(after)->second, threshold_between(cuts_[best.index].lower, cuts_[best.index].upper),
             best.score};
  }
  count_ = 0;
  columns_.clear();
}

ColumnSplit CandidateList::finish() {
  score_batch();
  return best_;
}

}  // namespace seqsweep
