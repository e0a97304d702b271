#include "methods/trees/candidate_list.hpp"

#include <array>
#include <utility>

namespace seqsweep {

void CandidateList::begin_node(const OpenNode& node) {
  node_ = &node;
  width_ = node.channels.size();
  best_ = {};
  sides_.resize(width_ * kStride);
}

void CandidateList::offer_cuts(std::uint32_t column, std::span<const SortedEntry> entries, auto add) {
  if (node_->random_thresholds != nullptr) {
    const float threshold =
        threshold_between(entries.front().value, entries.back().value, node_->random_thresholds->uniform());
    double* below = offer_cut(column, threshold);
    for (auto entry = entries.begin(); entry->value <= threshold; ++entry) add(entry->source, below);
    return;
  }
  double* const sides = sides_.data();
  Cut* const cuts = cuts_.data();
  for (const SortedEntry* entry = entries.data(); entry != &entries.back();) {
    if (count_ == kStride) score_batch();
    columns_.emplace_back(count_, column);
    std::size_t count = count_;
    for (const SortedEntry* end = entry + std::min<std::size_t>(&entries.back() - entry, kStride - count);
         entry != end; ++entry) {
      add(entry->source, sides + count);
      const Cut cut{entry[0].value, entry[1].value};
      cuts[count] = cut;
      count += cut.lower < cut.upper ? 1 : 0;
    }
    count_ = count;
  }
}

void CandidateList::offer_column(std::uint32_t column, std::span<const SortedEntry> entries,
                                 const double* sums) {
  if (entries.front().value == entries.back().value) return;
  const auto offer_with = [&](auto start) {
    offer_cuts(column, entries, [sums, below = start](std::size_t source, double* side) mutable {
      for (std::size_t channel = 0; channel < below.size(); ++channel)
        side[channel * kStride] = below[channel] += sums[source * below.size() + channel];
    });
  };
  // A few sums stay in registers.
  if (width_ == 2) return offer_with(std::array<double, 2>{});
  if (width_ == 3) return offer_with(std::array<double, 3>{});
  below_.assign(width_, 0);
  offer_with(std::span(below_));
}

void CandidateList::offer_and_empty(std::uint32_t column, std::span<const SortedEntry> entries,
                                    std::int64_t* bins, PackedAmounts::Layout layout) {
  if (entries.size() > 1) {
    offer_cuts(column, entries,
               [bins, layout, below = std::int64_t{0}](std::size_t source, double* side) mutable {
                 below += std::exchange(bins[source], 0);
                 side[0] = layout.first(below);
                 side[kStride] = layout.second(below);
               });
  }
  for (const SortedEntry& entry : node_->random_thresholds != nullptr ? entries : entries.last(1))
    bins[entry.source] = 0;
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
