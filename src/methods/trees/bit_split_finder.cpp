#include "methods/trees/split_finder.hpp"
#include "numeric/products.hpp"

namespace seqsweep {
namespace {

/// A column of bits has one split, whose sums come from adding whole rows as vectors. Only the smaller
/// child's rows are added; the larger child's sums are what is left of the parent's.
class BitSplitFinder : public SplitFinder {
 public:
  explicit BitSplitFinder(FeatureMatrix features)
      : features_(std::move(features)), stride_(padded(features_.columns())) {}

  /// Between rounds of boosting only some channels change, such as the gradient but not the weight.
  void enter_root(const Channels& channels, IndexSpan rows) override {
    double* sums = empty_slot(channels, 0);
    roots_.resize(channels.size());
    channels.for_each(rows, [&](std::size_t channel, IndexSpan run, const float* amounts) {
      RootChannel& root = roots_[channel];
      const std::span<const float> all_amounts(amounts, features_.rows());
      if (!std::ranges::equal(root.amounts, all_amounts) || !std::ranges::equal(root.rows, run)) {
        root = {
            {run.begin(), run.end()}, {all_amounts.begin(), all_amounts.end()}, std::vector<double>(stride_)};
        add_rows(features_, run, amounts, root.sums.data());
      }
      std::ranges::copy(root.sums, sums + channel * stride_);
    });
  }

  void enter_children(const Channels& channels, std::size_t slot, IndexSpan smaller,
                      std::size_t /*larger_size*/) override {
    double* sums = empty_slot(channels, slot + 1);
    channels.for_each(smaller, [&](std::size_t channel, IndexSpan run, const float* amounts) {
      add_rows(features_, run, amounts, sums + channel * stride_);
    });
    std::ranges::transform(slots_[slot], slots_[slot + 1], slots_[slot].begin(), std::minus());
  }

  ColumnSplit best_among(const OpenNode& node, IndexSpan columns, bool is_every_column) override {
    const double* sums = slots_[node.slot].data();
    std::size_t stride = stride_;
    if (!is_every_column) {
      stride = padded(columns.size());
      gathered_.resize(node.channels.size() * stride);
      for (std::size_t channel = 0; channel < node.channels.size(); ++channel) {
        for (std::size_t i = 0; i < columns.size(); ++i)
          gathered_[channel * stride + i] = sums[channel * stride_ + columns[i]];
      }
      sums = gathered_.data();
    }
    const BestCandidate best = node.channels.best_candidate(node.sums, sums, stride, columns.size());
    return {columns[best.index], 0.5F, best.score};
  }

  std::size_t partition(std::span<std::uint32_t> rows, const ColumnSplit& split) override {
    const FeatureData& data = features_.data();
    return partition_by(
        rows, [words = data.bits.data() + split.column / 64, stride = data.stride,
               bit = split.column % 64](std::size_t row) { return (words[row * stride] >> bit & 1) != 0; });
  }

 private:
  struct RootChannel {
    Indices rows;
    std::vector<float> amounts;
    std::vector<double> sums;
  };

  double* empty_slot(const Channels& channels, std::size_t slot) {
    if (slots_.size() == slot) slots_.emplace_back();
    slots_[slot].assign(channels.size() * stride_, 0);
    return slots_[slot].data();
  }

  FeatureMatrix features_;
  std::size_t stride_;
  std::vector<Aligned<double>> slots_;
  std::vector<RootChannel> roots_;
  std::vector<double> gathered_;
};

}  // namespace

std::unique_ptr<SplitFinder> make_bit_split_finder(const FeatureMatrix& features) {
  return std::make_unique<BitSplitFinder>(features);
}

}  // namespace seqsweep
