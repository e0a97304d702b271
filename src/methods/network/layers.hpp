#pragma once

#include <memory>

#include "numeric/simd/network_kernels.hpp"
#include "seqsweep/feature_matrix.hpp"
#include "seqsweep/random.hpp"

namespace seqsweep {

/// The values of one record between two layers: `channels` for each of `positions`.
struct Extent {
  std::size_t positions = 1;
  std::size_t channels = 1;
  bool is_by_row = false;  ///< As Signal says. A dense layer ends it.

  [[nodiscard]] std::size_t units() const { return positions * channels; }
};

/// Values for a batch. Dense layers keep them by unit and then by row, so that a unit's rows fill vectors
/// however few units there are, and pad the batch with rows that have no weight. Convolutions keep them by
/// row, so that a window is one run of memory.
struct Signal {
  std::size_t units = 0;
  std::size_t batch = 0;
  Aligned<float> values;  ///< It never shrinks, since growing again would write zeros.

  void reshape(std::size_t unit_count, std::size_t batch_size) {
    units = unit_count;
    batch = batch_size;
    if (values.size() < size()) values.resize(size());
  }

  [[nodiscard]] std::size_t size() const { return padded(units * batch); }

  float* operator[](std::size_t unit) { return values.data() + unit * batch; }
  const float* operator[](std::size_t unit) const { return values.data() + unit * batch; }
  float* row(std::size_t index) { return values.data() + index * units; }
  [[nodiscard]] const float* row(std::size_t index) const { return values.data() + index * units; }
};

/// A layer as a model saves it.
struct LayerSpec {
  /// Those from `convolution` on go along positions.
  enum class Kind : std::uint8_t { dense, activation, dropout, convolution, padding, max_pool, mean_pool };

  static constexpr std::size_t kWholeLength = 0;

  Kind kind = Kind::dense;
  std::size_t units = 0;  ///< Or filters.
  Activation activation = Activation::linear;
  float rate = 0;
  std::size_t width = 1;  ///< Of a filter, or of the one that a padding is for.
  std::size_t pool = 1;   ///< Positions pooled by their maximum. A convolution can do that as it goes.

  [[nodiscard]] bool goes_along_positions() const { return kind >= Kind::convolution; }

  /// The extent of its output. Throws InputError when the input is too short.
  [[nodiscard]] Extent output_of(Extent input) const;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, kind, units, activation, rate, width, pool);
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

  /// After forward(): writes the gradient of its parameters, or with `adds` adds to what is there.
  virtual void learn(const Signal& /*input*/, const Signal& /*output_gradient*/, ParameterSlice /*gradient*/,
                     bool /*adds*/) {}

  /// After learn(): turns the gradient at its output into that at its input.
  virtual void backward(ParameterSlice parameters, const Signal& output, Signal& gradient) = 0;
};

std::unique_ptr<Layer> make_layer(const LayerSpec& spec, Extent input);

}  // namespace seqsweep
