#include "methods/embedding/output_layer.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "numeric/simd/row_kernels.hpp"

namespace seqsweep {
namespace {

float sigmoid(float logit) {
  return 1 / (1 + std::exp(-std::max(logit, -30.0F)));
}

void softmax(std::span<float> logits) {
  const float highest = std::ranges::max(logits);
  float total = 0;
  for (float& value : logits)
    total += value = value == highest ? 1 : std::exp(std::max(value - highest, -30.0F));
  for (float& value : logits) value /= total;
}

}  // namespace

OutputLayer::OutputLayer(const EmbeddingSettings& settings, std::span<const double> counts, std::size_t width)
    : loss_(settings.loss),
      width_(width),
      targets_(counts.size()),
      negatives_(settings.negatives),
      weights_(targets_ * width_),
      rows_(all_indices(targets_)) {
  if (loss_ == EmbeddingLoss::hierarchical) build_tree(counts);
  if (loss_ == EmbeddingLoss::negative_sampling) fill_samples(counts);
}

// Huffman's tree. Its root has no entry among the parents.
void OutputLayer::build_tree(std::span<const double> counts) {
  using Node = std::pair<double, std::uint32_t>;
  std::priority_queue<Node, std::vector<Node>, std::greater<>> open;
  for (std::uint32_t target = 0; target < targets_; ++target) open.emplace(counts[target], target);
  parents_.resize(2 * std::max<std::size_t>(targets_, 1) - 2);
  for (std::uint32_t row = 0; open.size() > 1; ++row) {
    double count = 0;
    for (const std::uint32_t side : {0, 1}) {
      count += open.top().first;
      parents_[open.top().second] = 2 * row + side;
      open.pop();
    }
    open.emplace(count, targets_ + row);
  }
}

// fastText draws by the square root of the frequency.
void OutputLayer::fill_samples(std::span<const double> counts) {
  const double total = std::transform_reduce(counts.begin(), counts.end(), 0.0, std::plus(),
                                             [](double count) { return std::sqrt(count); });
  const auto places = static_cast<double>(std::max<std::size_t>(16 * targets_, 4096));
  for (std::uint32_t target = 0; target < targets_; ++target)
    samples_.insert(samples_.end(), static_cast<std::size_t>(1 + std::sqrt(counts[target]) / total * places),
                    target);
}

void OutputLayer::for_each_choice(std::uint32_t target, auto visit) const {
  for (std::size_t node = target; node < parents_.size(); node = targets_ + parents_[node] / 2)
    visit(parents_[node] / 2, static_cast<float>(parents_[node] % 2));
}

void OutputLayer::learn(const float* hidden, std::uint32_t target, float rate, Random& random,
                        float* change) {
  const auto choose = [&](std::uint32_t row, float truth) {
    rows_.push_back(row);
    truths_.push_back(truth);
  };
  if (loss_ != EmbeddingLoss::softmax) {
    rows_.clear();
    truths_.clear();
  }
  if (loss_ == EmbeddingLoss::hierarchical) for_each_choice(target, choose);
  if (loss_ == EmbeddingLoss::negative_sampling) {
    choose(target, 1);
    while (targets_ > 1 && rows_.size() <= negatives_) {
      if (const std::uint32_t other = samples_[random.below(samples_.size())]; other != target)
        choose(other, 0);
    }
  }
  const RowKernels& kernels = row_kernels();
  const ChosenRows chosen{rows_, width_, width_};
  steps_.assign(rows_.size(), 0);
  kernels.multiply(weights_.data(), chosen, hidden, steps_.data());
  if (loss_ == EmbeddingLoss::softmax) {
    softmax(steps_);
    steps_[target] -= 1;
    for (float& step : steps_) step *= -rate;
  } else {
    for (std::size_t i = 0; i < steps_.size(); ++i) steps_[i] = rate * (truths_[i] - sigmoid(steps_[i]));
  }
  kernels.gather(weights_.data(), chosen, steps_.data(), change);
  kernels.scatter(weights_.data(), chosen, steps_.data(), hidden);
}

void OutputLayer::probabilities(const float* hidden, std::span<double> results) const {
  std::vector<float> logits(targets_);
  row_kernels().multiply(weights_.data(), {all_indices(targets_), width_, width_}, hidden, logits.data());
  if (loss_ == EmbeddingLoss::softmax) softmax(logits);
  if (loss_ == EmbeddingLoss::negative_sampling) std::ranges::transform(logits, logits.begin(), sigmoid);
  std::ranges::copy(logits, results.begin());
  for (std::uint32_t target = 0; loss_ == EmbeddingLoss::hierarchical && target < targets_; ++target) {
    results[target] = 1;
    for_each_choice(target, [&](std::uint32_t row, float truth) {
      results[target] *= sigmoid((2 * truth - 1) * logits[row]);
    });
  }
}

bool OutputLayer::is_finite() const {
  return std::ranges::all_of(weights_, [](float weight) { return std::isfinite(weight); });
}

}  // namespace seqsweep
