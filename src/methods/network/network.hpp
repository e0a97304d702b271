#pragma once

#include "methods/network/layers.hpp"
#include "seqsweep/model.hpp"

namespace seqsweep {

/// A stack of layers that ends in one logit for each class, with room to run batches through it.
/// All parameters stand in one array, the weights and then the biases, so an update is two vector loops.
class Network {
 public:
  Network(std::span<const LayerSpec> specs, std::size_t inputs);

  /// Glorot and Bengio's uniform start, as scikit-learn has it: `reach` is 6, or 2 for sigmoid units.
  void randomize(double reach, Random& random);

  Aligned<float>& parameters() { return parameters_; }
  [[nodiscard]] const Aligned<float>& gradient() const { return gradient_; }
  [[nodiscard]] std::size_t weight_count() const { return weight_count_; }

  /// The logits of some rows. `noise` is null when predicting.
  const Signal& forward(const FeatureMatrix& features, IndexSpan rows, Random* noise);

  /// After forward(): returns the weighted mean cross-entropy of those rows, and sets gradient() to its own.
  double backward(IndexSpan labels, std::span<const float> weights, IndexSpan rows);

  /// Shortens the incoming weights of each unit to this length at most.
  void limit_norms(float limit);

  [[nodiscard]] Scores probabilities(const FeatureMatrix& features);

 private:
  struct Stage {
    std::unique_ptr<Layer> layer;
    std::size_t first_weight;
    std::size_t first_bias;
    Signal output;
  };

  ParameterSlice slice(Aligned<float>& array, const Stage& stage) const {
    return {array.data() + stage.first_weight, array.data() + weight_count_ + stage.first_bias};
  }

  std::vector<Stage> stages_;
  std::size_t weight_count_ = 0;
  Aligned<float> parameters_;
  Aligned<float> gradient_;
  Signal input_;
  Signal flowing_back_;
  Indices batch_labels_;
  std::vector<float> batch_weights_;
};

}  // namespace seqsweep
