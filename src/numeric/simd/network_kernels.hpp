#pragma once

#include <cstddef>
#include <cstdint>

namespace seqsweep {

enum class Activation : std::uint8_t { relu, tanh, sigmoid, softsign, linear };

enum class Descent : std::uint8_t { adam, sgd, adadelta, adagrad };

/// One update of a padded run of parameters.
struct DescentStep {
  Descent rule;
  float rate;
  float decay;         ///< Times the parameter, added to its gradient.
  float first_memory;  ///< Momentum, Adam's beta 1, or Adadelta's rho.
  float second_memory;
  float epsilon;
  bool looks_ahead;  ///< Nesterov's momentum.
};

/// All counts are padded.
struct NetworkKernels {
  void (*activate)(Activation activation, const float* inputs, std::size_t count, float* outputs);

  /// Multiplies a gradient by the activation's slope, which follows from its outputs.
  void (*pass_back)(Activation activation, const float* outputs, std::size_t count, float* gradient);

  float (*sum)(const float* values, std::size_t count);

  /// `first` and `second` hold the rule's state. Returns the sum of the squared parameters before the step.
  float (*descend)(const DescentStep& step, const float* gradient, std::size_t count, float* parameters,
                   float* first, float* second);
};

const NetworkKernels& network_kernels();

}  // namespace seqsweep
