#pragma once

#include "numeric/simd/loss_kernels.hpp"
#include "seqsweep/records.hpp"

namespace seqsweep {

/// Logits for a view's rows, with the weighted cross-entropy of their softmax and its gradient.
/// Two classes have one output, the second's logit against a first that stays zero. More have one each.
class CrossEntropy {
 public:
  explicit CrossEntropy(const TrainingView& view)
      : classes_(view.class_count),
        stride_(padded(view.size())),
        labels_(view.labels),
        weights_(view.weights),
        logits_(classes_ * stride_),
        gradient_(classes_ * stride_) {
    labels_.resize(stride_);
    weights_.resize(stride_);
  }

  [[nodiscard]] std::size_t outputs() const { return classes_ == 2 ? 1 : classes_; }

  float* logits(std::size_t output) { return &logits_[start_of(output)]; }
  float* weights() { return weights_.data(); }

  double evaluate() {
    return loss_kernels().cross_entropy({labels_.data(), weights_.data(), stride_, classes_}, logits_.data(),
                                        gradient_.data());
  }

  /// As of the last evaluate(): weight * (probability - truth).
  [[nodiscard]] const float* gradient(std::size_t output) const { return &gradient_[start_of(output)]; }

 private:
  [[nodiscard]] std::size_t start_of(std::size_t output) const {
    return (classes_ - outputs() + output) * stride_;
  }

  std::size_t classes_;
  std::size_t stride_;
  Indices labels_;
  std::vector<float> weights_;
  Aligned<float> logits_;
  Aligned<float> gradient_;
};

}  // namespace seqsweep
