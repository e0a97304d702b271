#pragma once

#include "methods/network/layers.hpp"
#include "seqsweep/model.hpp"

namespace seqsweep {

/// What a stack of layers makes of a row of features with so many channels.
Extent input_extent(std::span<const LayerSpec> specs, std::size_t columns, std::size_t channels);

/// A stack of layers that ends in one logit for each class, with room to run batches through it.
/// All parameters stand in one array, the weights and then the biases, so an update is two vector loops.
class Network {
 public:
  Network(std::span<const LayerSpec> specs, std::size_t columns, std::size_t channels = 1);

  /// Glorot and Bengio's uniform start: `reach` is 6, or 2 for sigmoid units. Dense layers draw their biases
  /// too, as in scikit-learn. Those of convolutions stay zero, as in Keras, or they would drown small inputs.
  void randomize(double reach, Random& random);

  Aligned<float>& parameters() { return parameters_; }
  [[nodiscard]] const Aligned<float>& gradient() const { return gradient_; }
  [[nodiscard]] std::size_t weight_count() const { return weight_count_; }

  /// Returns the weighted mean cross-entropy of some rows, and sets gradient() to its own.
  double learn(const TrainingView& view, IndexSpan rows, Random& noise);

  /// Shortens the incoming weights of each unit to this length at most.
  void limit_norms(float limit);

  [[nodiscard]] Scores probabilities(const FeatureMatrix& features);

 private:
  struct Stage {
    LayerSpec spec;
    std::unique_ptr<Layer> layer;
    std::size_t first_weight;
    std::size_t first_bias;
    Signal output;
  };

  ParameterSlice slice(Aligned<float>& array, const Stage& stage) const {
    return {array.data() + stage.first_weight, array.data() + weight_count_ + stage.first_bias};
  }

  /// The logits of some rows. `noise` is null when predicting.
  const Signal& forward(const FeatureMatrix& features, IndexSpan rows, Random* noise);

  /// Returns the loss of the rows that went forward, each with `scale` times its weight.
  double backward(const TrainingView& view, IndexSpan rows, float scale, bool adds);

  Extent input_extent_;
  std::vector<Stage> stages_;
  std::size_t rows_at_once_;  // A batch goes through convolutions in pieces that stay in the cache.
  std::size_t weight_count_ = 0;
  Aligned<float> parameters_;
  Aligned<float> gradient_;
  Signal input_;
  Signal flowing_back_;
  Indices batch_labels_;
  std::vector<float> batch_weights_;
};

}  // namespace seqsweep
