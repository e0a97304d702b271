#include "analysis/bootstrap.hpp"

#include <boost/sort/pdqsort/pdqsort.hpp>
#include <cmath>
#include <map>

#include "analysis/statistics.hpp"
#include "experiment/metrics.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kResamples = 1000;

/// Groups beyond this many are bundled at random. Bundles are as independent as groups, and cheaper to draw.
constexpr std::size_t kMostBlocks = 1000;

/// How often each resample draws each block. All trials with as many blocks share it.
struct Draws {
  std::vector<std::uint16_t> times;

  explicit Draws(std::size_t blocks) : times(kResamples * blocks) {
    Random random(Seed{2});
    for (std::size_t first = 0; first < times.size(); first += blocks) {
      for (std::size_t i = 0; i < blocks; ++i) ++times[first + random.below(blocks)];
    }
  }

  [[nodiscard]] std::size_t bytes() const { return std::span(times).size_bytes(); }
};

/// A repeat's predictions, arranged so that metrics follow quickly from how often each block is drawn.
class Resampler {
 public:
  Resampler(const PooledRepeat& pooled, const Indices& groups, IndexSpan ranked_classes)
      : rankings_(pooled.prediction.scores.classes) {
    const Indices blocks = assign_blocks(take(groups, pooled.rows), groups.size());
    const std::uint64_t classes = rankings_.size();
    std::vector<std::uint64_t> keys(blocks.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys[i] = (pooled.labels[i] * classes + pooled.prediction.classes[i]) * kMostBlocks + blocks[i];
    boost::sort::pdqsort_branchless(keys.begin(), keys.end());
    for (std::size_t first = 0, end = 0; first < keys.size(); first = end) {
      while (end < keys.size() && keys[end] == keys[first]) ++end;
      const std::uint64_t outcome = keys[first] / kMostBlocks;
      outcomes_[{outcome / classes, outcome % classes}].push_back(
          {static_cast<std::uint32_t>(keys[first] % kMostBlocks), static_cast<std::uint32_t>(end - first)});
    }
    for (const std::uint32_t label : ranked_classes) rankings_[label] = rank(pooled, blocks, label);
  }

  [[nodiscard]] std::vector<ClassTally> tally(std::size_t resample) const {
    const std::uint16_t* draws = &draws_->times[resample * block_count_];
    std::vector<ClassTally> tallies(rankings_.size());
    for (const auto& [outcome, shares] : outcomes_) {
      std::uint64_t times = 0;
      for (const Share& share : shares) times += std::uint64_t{share.records} * draws[share.block];
      count_outcome(tallies, outcome.first, outcome.second, static_cast<double>(times));
    }
    for (std::size_t label = 0; label < tallies.size(); ++label) {
      std::uint32_t hits = 0;
      std::uint32_t all = 0;
      CurveAreas areas;
      for (const Ranked& record : rankings_[label]) {
        all += draws[record.block];
        hits += record.is_hit ? draws[record.block] : 0;
        if (record.ends_step) areas.add({static_cast<double>(hits), static_cast<double>(all - hits)});
      }
      tallies[label].areas = areas;
    }
    return tallies;
  }

 private:
  struct Share {
    std::uint32_t block;
    std::uint32_t records;
  };

  struct Ranked {
    std::uint16_t block;
    bool is_hit;
    bool ends_step;  // Of equal scores.
  };

  Indices assign_blocks(const Indices& groups, std::size_t record_count) {
    std::vector<bool> is_present(record_count);
    for (const std::uint32_t group : groups) is_present[group] = true;
    Indices present = indices_where(record_count, [&](std::size_t group) { return is_present[group]; });
    Random(Seed{1}).shuffle(present);
    block_count_ = std::min(present.size(), kMostBlocks);
    draws_ = cached(digest_of("draws", block_count_), [&] { return Draws(block_count_); });
    Indices block_of(record_count);
    for (std::size_t i = 0; i < present.size(); ++i) block_of[present[i]] = i % kMostBlocks;
    return take(block_of, groups);
  }

  static std::vector<Ranked> rank(const PooledRepeat& pooled, const Indices& blocks, std::uint32_t label) {
    const auto score_of = [&](std::size_t i) { return pooled.prediction.scores[i][label]; };
    Indices order = all_indices(blocks.size());
    std::ranges::sort(order, std::greater(), score_of);
    std::vector<Ranked> ranking;
    for (std::size_t i = 0; i < order.size(); ++i) {
      ranking.push_back({static_cast<std::uint16_t>(blocks[order[i]]), pooled.labels[order[i]] == label,
                         i + 1 == order.size() || score_of(order[i + 1]) != score_of(order[i])});
    }
    return ranking;
  }

  std::size_t block_count_ = 0;
  std::shared_ptr<const Draws> draws_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<Share>>
      outcomes_;  // By label and prediction.
  std::vector<std::vector<Ranked>> rankings_;
};

/// Those whose order of scores some of the metrics depend on.
Indices ranked_classes(const Manifest::Data& data, std::span<const std::size_t> metrics) {
  return indices_where(data.class_names.size(), [&](std::uint32_t label) {
    return std::ranges::any_of(metrics, [&](std::size_t metric) {
      const MetricParts parts = parts_of_metric(metric);
      return parts.is_of_ranking() &&
             parts.label.value_or(data.class_names.size() == 2 ? data.positive : label) == label;
    });
  });
}

}  // namespace

std::vector<std::vector<double>> bootstrap_metrics(const ScoredTrial& trial,
                                                   std::span<const std::size_t> metrics) {
  std::vector<std::vector<double>> resampled(metrics.size());
  const PooledRepeat pooled = trial.first_repeat();
  if (pooled.rows.empty()) return resampled;
  const Resampler resampler(pooled, trial.protocol->groups, ranked_classes(*trial.data, metrics));
  for (std::size_t resample = 0; resample < kResamples; ++resample) {
    const std::vector<double> values = metrics_of(resampler.tally(resample), trial.data->positive, kNoValue);
    for (std::size_t i = 0; i < metrics.size(); ++i) resampled[i].push_back(values[metrics[i]]);
  }
  return resampled;
}

BootstrapSpread spread_of(std::vector<double> resampled) {
  const std::size_t undefined = std::erase_if(resampled, [](double value) { return std::isnan(value); });
  if (20 * undefined > kResamples) resampled.clear();
  return {quantile_of(resampled, kSignificance / 2), quantile_of(resampled, 1 - kSignificance / 2),
          std::sqrt(variance_of(resampled))};
}

}  // namespace seqsweep
