#pragma once

#include "methods/network/network.hpp"
#include "seqsweep/parameters.hpp"

namespace seqsweep {

/// In the order of Descent.
std::vector<std::string> solver_names();

/// A network part of the way through training.
class Trainer {
 public:
  /// `settings` has the keys of network_parameters().
  Trainer(Network& network, const Parameters& settings, const TrainingView& view, Seed seed);

  /// One epoch. Returns its mean loss, with the penalty.
  double step();

  /// Of the first batch, before anything was learnt.
  [[nodiscard]] double starting_loss() const { return starting_loss_; }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, network_.parameters(), random_, order_, first_, second_, first_bias_,
                     second_bias_, starting_loss_);
  }

 private:
  /// Returns the sum of the squared weights.
  double descend(double decay);

  Network& network_;
  const TrainingView& view_;
  DescentStep rule_;
  double alpha_;
  float max_norm_;
  std::size_t batch_size_;
  Random random_;
  Indices order_;
  Aligned<float> first_;
  Aligned<float> second_;
  double first_bias_ = 1;  // How much of Adam's averages is still their starting zero.
  double second_bias_ = 1;
  double starting_loss_ = -1;
};

}  // namespace seqsweep
