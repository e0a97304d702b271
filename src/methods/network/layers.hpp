#pragma once

#include <memory>

#include "numeric/simd/network_kernels.hpp"
#include "seqsweep/feature_matrix.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

/// Values for a batch, by unit and then by row, so that a unit's rows fill vectors however few units there
/// are. The batch is padded with rows that have no weight.
struct Signal {
  std::size_t units = 0;
  std::size_t batch = 0;
  Aligned<float> values;

  void reshape(std::size_t unit_count, std::size_t batch_size) {
    units = unit_count;
    batch = batch_size;
    values.resize(units * batch);
  }

  float* operator[](std::size_t unit) { return values.data() + unit * batch; }
  const float* operator[](std::size_t unit) const { return values.data() + unit * batch; }
};

/// A layer as a model saves it.
struct LayerSpec {
  enum class Kind : std::uint8_t { dense, activation, dropout };

  Kind kind = Kind::dense;
  std::size_t units = 0;
  Activation activation = Activation::linear;
  float rate = 0;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, kind, units, activation, rate);
  }
};

/// A layer's part of the network's parameters, or of their gradient.
struct ParameterSlice {
  float* weights;
  float* biases;
};

class Layer {
 public:
  virtual ~Layer() = default;

  /// Weights form a matrix with this many columns, and a row for each bias.
  [[nodiscard]] virtual std::size_t fan_in() const { return 0; }
  [[nodiscard]] virtual std::size_t bias_count() const { return 0; }

  /// `noise` is null when predicting.
  virtual void forward(ParameterSlice parameters, const Signal& input, Signal& output, Random* noise) = 0;

  /// Writes the gradient of its parameters.
  virtual void learn(const Signal& /*input*/, const Signal& /*output_gradient*/,
                     ParameterSlice /*gradient*/) {}

  /// Turns the gradient at its output into that at its input.
  virtual void backward(ParameterSlice parameters, const Signal& output, Signal& gradient) = 0;
};

/// `units` is the width of the input, and becomes that of the output.
std::unique_ptr<Layer> make_layer(const LayerSpec& spec, std::size_t& units);

}  // namespace seqsweep
