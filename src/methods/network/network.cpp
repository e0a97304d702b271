#include "methods/network/network.hpp"

#include <algorithm>
#include <cmath>

#include "methods/scores.hpp"
#include "numeric/products.hpp"
#include "numeric/simd/loss_kernels.hpp"

namespace seqsweep {

Network::Network(std::span<const LayerSpec> specs, std::size_t inputs) {
  std::size_t biases = 0;
  for (const LayerSpec& spec : specs) {
    const Layer& layer =
        *stages_.emplace_back(Stage{make_layer(spec, inputs), weight_count_, biases, {}}).layer;
    weight_count_ += padded(layer.fan_in() * layer.bias_count());
    biases += layer.bias_count();
  }
  parameters_.resize(weight_count_ + padded(biases));
  gradient_.resize(parameters_.size());
}

void Network::randomize(double reach, Random& random) {
  for (const Stage& stage : stages_) {
    const std::size_t inputs = stage.layer->fan_in();
    const std::size_t units = stage.layer->bias_count();
    const double bound = std::sqrt(reach / static_cast<double>(inputs + units));
    const auto draw = [&] { return static_cast<float>(bound * (2 * random.uniform() - 1)); };
    std::generate_n(slice(parameters_, stage).weights, inputs * units, draw);
    std::generate_n(slice(parameters_, stage).biases, units, draw);
  }
}

const Signal& Network::forward(const FeatureMatrix& features, IndexSpan rows, Random* noise) {
  input_.reshape(features.columns(), padded(rows.size()));
  copy_by_column(features, rows, input_[0]);
  const Signal* signal = &input_;
  for (Stage& stage : stages_) {
    stage.layer->forward(slice(parameters_, stage), *signal, stage.output, noise);
    signal = &stage.output;
  }
  return *signal;
}

double Network::backward(IndexSpan labels, std::span<const float> weights, IndexSpan rows) {
  const Signal& logits = stages_.back().output;
  batch_labels_.assign(logits.batch, 0);
  batch_weights_.assign(logits.batch, 0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    batch_labels_[i] = labels[rows[i]];
    batch_weights_[i] = weights[rows[i]];
  }
  const float total = std::reduce(batch_weights_.begin(), batch_weights_.end());
  for (float& weight : batch_weights_) weight *= total > 0 ? 1 / total : 0;
  flowing_back_.reshape(logits.units, logits.batch);
  const double loss = loss_kernels().cross_entropy(
      {batch_labels_.data(), batch_weights_.data(), logits.batch, logits.units}, logits[0], flowing_back_[0]);
  for (std::size_t index = stages_.size(); index-- > 0;) {
    Stage& stage = stages_[index];
    stage.layer->learn(index > 0 ? stages_[index - 1].output : input_, flowing_back_,
                       slice(gradient_, stage));
    if (index > 0) stage.layer->backward(slice(parameters_, stage), stage.output, flowing_back_);
  }
  return loss;
}

void Network::limit_norms(float limit) {
  for (const Stage& stage : stages_) {
    for (std::size_t unit = 0; unit < stage.layer->bias_count(); ++unit) {
      const std::span<float> weights(slice(parameters_, stage).weights + unit * stage.layer->fan_in(),
                                     stage.layer->fan_in());
      const float norm =
          std::sqrt(std::transform_reduce(weights.begin(), weights.end(), weights.begin(), 0.0F));
      if (norm <= limit) continue;
      for (float& weight : weights) weight *= limit / norm;
    }
  }
}

Scores Network::probabilities(const FeatureMatrix& features) {
  constexpr std::size_t kBatch = 256;
  const Indices all = all_indices(features.rows());
  Scores scores;
  for (std::size_t first = 0; first < all.size(); first += kBatch) {
    const IndexSpan rows = IndexSpan(all).subspan(first, std::min(kBatch, all.size() - first));
    const Signal& logits = forward(features, rows, nullptr);
    if (first == 0) scores = Scores(all.size(), logits.units);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t label = 0; label < logits.units; ++label) scores[first + i][label] = logits[label][i];
    }
  }
  softmax_rows(scores);
  return scores;
}

}  // namespace seqsweep
