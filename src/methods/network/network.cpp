#include "methods/network/network.hpp"

#include <algorithm>
#include <cmath>

#include "methods/scores.hpp"
#include "numeric/products.hpp"
#include "numeric/simd/loss_kernels.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {

Extent input_extent(std::span<const LayerSpec> specs, std::size_t columns, std::size_t channels) {
  if (columns % channels != 0) {
    throw InputError("{} features are no whole number of positions with {} channels. Change 'channels'.",
                     columns, channels);
  }
  return {columns / channels, channels, std::ranges::any_of(specs, &LayerSpec::goes_along_positions)};
}

Network::Network(std::span<const LayerSpec> specs, std::size_t columns, std::size_t channels)
    : input_extent_(input_extent(specs, columns, channels)),
      rows_at_once_(std::numeric_limits<std::uint32_t>::max()) {
  constexpr std::size_t kValuesAtOnce = 32'768;
  std::size_t biases = 0;
  std::size_t least_rows = 1;
  Extent extent = input_extent_;
  for (const LayerSpec& spec : specs) {
    const Layer& layer =
        *stages_.emplace_back(Stage{spec, make_layer(spec, extent), weight_count_, biases, {}}).layer;
    weight_count_ += padded(layer.fan_in() * layer.bias_count());
    biases += layer.bias_count();
    if (extent.is_by_row) {
      rows_at_once_ = std::min(rows_at_once_, kValuesAtOnce / extent.units());
      // With fewer rows than units, a layer would spend its time on fetching weights.
      least_rows = std::max(least_rows,
                            std::min<std::size_t>(layer.bias_count(), spec.goes_along_positions() ? 4 : 64));
    }
    extent = spec.output_of(extent);
  }
  rows_at_once_ = std::max(rows_at_once_, least_rows);
  parameters_.resize(weight_count_ + padded(biases));
  gradient_.resize(parameters_.size());
}

void Network::randomize(double reach, Random& random) {
  for (const Stage& stage : stages_) {
    const std::size_t inputs = stage.layer->fan_in();
    const std::size_t units = stage.layer->bias_count();
    const double bound = std::sqrt(reach / static_cast<double>(inputs + units * stage.spec.width));
    const auto draw = [&] { return static_cast<float>(bound * (2 * random.uniform() - 1)); };
    std::generate_n(slice(parameters_, stage).weights, inputs * units, draw);
    if (!stage.spec.goes_along_positions()) std::generate_n(slice(parameters_, stage).biases, units, draw);
  }
}

double Network::learn(const TrainingView& view, IndexSpan rows, Random& noise) {
  const std::vector<float> weights = take(view.weights, rows);
  const float total = std::reduce(weights.begin(), weights.end());
  double loss = 0;
  for (std::size_t first = 0; first < rows.size(); first += rows_at_once_) {
    const IndexSpan piece = rows.subspan(first, std::min(rows_at_once_, rows.size() - first));
    forward(view.features(), piece, &noise);
    loss += backward(view, piece, total > 0 ? 1 / total : 0, first > 0);
  }
  return loss;
}

const Signal& Network::forward(const FeatureMatrix& features, IndexSpan rows, Random* noise) {
  if (input_extent_.is_by_row) {
    input_.reshape(features.columns(), rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) features.copy_row(rows[i], input_.row(i));
  } else {
    input_.reshape(features.columns(), padded(rows.size()));
    copy_by_column(features, rows, input_[0]);
  }
  const Signal* signal = &input_;
  for (Stage& stage : stages_) {
    stage.layer->forward(slice(parameters_, stage), *signal, stage.output, noise);
    signal = &stage.output;
  }
  return *signal;
}

double Network::backward(const TrainingView& view, IndexSpan rows, float scale, bool adds) {
  const Signal& logits = stages_.back().output;
  batch_labels_.assign(logits.batch, 0);
  batch_weights_.assign(logits.batch, 0);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    batch_labels_[i] = view.labels[rows[i]];
    batch_weights_[i] = view.weights[rows[i]] * scale;
  }
  flowing_back_.reshape(logits.units, logits.batch);
  const double loss = loss_kernels().cross_entropy(
      {batch_labels_.data(), batch_weights_.data(), logits.batch, logits.units}, logits[0], flowing_back_[0]);
  for (std::size_t index = stages_.size(); index-- > 0;) {
    Stage& stage = stages_[index];
    stage.layer->learn(index > 0 ? stages_[index - 1].output : input_, flowing_back_, slice(gradient_, stage),
                       adds);
    if (stage.first_bias == 0) break;  // No layer before it has anything to learn.
    stage.layer->backward(slice(parameters_, stage), stage.output, flowing_back_);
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
  const std::size_t batch = std::min<std::size_t>(256, rows_at_once_);
  const Indices all = all_indices(features.rows());
  Scores scores;
  for (std::size_t first = 0; first < all.size(); first += batch) {
    const IndexSpan rows = IndexSpan(all).subspan(first, std::min(batch, all.size() - first));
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
