#include "methods/network/layers.hpp"

#include <algorithm>
#include <utility>

#include "methods/network/convolution.hpp"
#include "methods/network/positional_layers.hpp"
#include "numeric/blas.hpp"
#include "numeric/simd/convolution_kernels.hpp"
#include "numeric/simd/noise_kernels.hpp"
#include "numeric/simd/row_kernels.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {
namespace {

/// It takes its input by unit or by row, and so also flattens the output of convolutions.
class Dense : public Layer {
 public:
  Dense(Extent input, std::size_t outputs)
      : inputs_(input.units()),
        outputs_(outputs),
        is_by_row_(input.is_by_row),
        is_narrow_(is_by_row_ && outputs <= 4) {}

  [[nodiscard]] std::size_t fan_in() const override { return inputs_; }
  [[nodiscard]] std::size_t bias_count() const override { return outputs_; }

  void forward(ParameterSlice parameters, const Signal& input, Signal& output, Random* /*noise*/) override {
    rows_ = input.batch;
    output.reshape(outputs_, padded(rows_));
    for (std::size_t unit = 0; unit < outputs_; ++unit)
      std::fill_n(output[unit], output.batch, parameters.biases[unit]);
    if (!is_narrow_) {
      return multiply_blocks({parameters.weights, inputs_}, by_unit(input), outputs_, rows_, inputs_, 1,
                             output[0], output.batch);
    }
    const Indices rows = all_indices(rows_);
    for (std::size_t first = 0; first < inputs_; first += kStrip) {
      for (std::size_t unit = 0; unit < outputs_; ++unit) {
        row_kernels().multiply(input.row(0) + first, {rows, inputs_, std::min(kStrip, inputs_ - first)},
                               parameters.weights + unit * inputs_ + first, output[unit]);
      }
    }
  }

  void learn(const Signal& input, const Signal& output_gradient, ParameterSlice gradient,
             bool adds) override {
    const std::size_t batch = output_gradient.batch;
    if (is_narrow_) {
      convolution_kernels().multiply({output_gradient[0], batch, 1, input.row(0), inputs_,
                                      adds ? gradient.weights : nullptr, inputs_, gradient.weights, inputs_,
                                      outputs_, inputs_, rows_});
    } else {
      Operand by_row = by_unit(input);
      by_row.transposed = !by_row.transposed;
      multiply_blocks({output_gradient[0], batch}, by_row, outputs_, inputs_, rows_, adds ? 1 : 0,
                      gradient.weights, inputs_);
    }
    for (std::size_t unit = 0; unit < outputs_; ++unit)
      gradient.biases[unit] =
          network_kernels().sum(output_gradient[unit], batch) + (adds ? gradient.biases[unit] : 0);
  }

  void backward(ParameterSlice parameters, const Signal& /*output*/, Signal& gradient) override {
    const std::size_t batch = gradient.batch;
    spare_.reshape(inputs_, rows_);
    if (is_narrow_) {
      convolution_kernels().multiply({gradient[0], 1, batch, parameters.weights, inputs_, nullptr, 0,
                                      spare_.row(0), inputs_, rows_, inputs_, outputs_});
    } else if (is_by_row_) {
      multiply_blocks({gradient[0], batch, true}, {parameters.weights, inputs_}, rows_, inputs_, outputs_, 0,
                      spare_.row(0), inputs_);
    } else {
      multiply_blocks({parameters.weights, inputs_, true}, {gradient[0], batch}, inputs_, batch, outputs_, 0,
                      spare_[0], batch);
    }
    std::swap(gradient, spare_);
  }

 private:
  static constexpr std::size_t kStrip = 2048;  // Of weights, which stay in the nearest cache for all rows.

  [[nodiscard]] Operand by_unit(const Signal& input) const {
    return {input[0], is_by_row_ ? inputs_ : input.batch, is_by_row_};
  }

  std::size_t inputs_;
  std::size_t outputs_;
  bool is_by_row_;
  bool is_narrow_;  // BLAS would spend its time packing the input.
  std::size_t rows_ = 0;
  Signal spare_;
};

class Activate : public Layer {
 public:
  explicit Activate(Activation activation) : activation_(activation) {}

  void forward(ParameterSlice /*parameters*/, const Signal& input, Signal& output,
               Random* /*noise*/) override {
    output.reshape(input.units, input.batch);
    network_kernels().activate(activation_, input[0], input.size(), output[0]);
  }

  void backward(ParameterSlice /*parameters*/, const Signal& output, Signal& gradient) override {
    network_kernels().pass_back(activation_, output[0], output.size(), gradient[0]);
  }

 private:
  Activation activation_;
};

/// Scales up what it keeps, so that predicting needs no correction.
class Dropout : public Layer {
 public:
  explicit Dropout(float rate) : rate_(rate) {}

  void forward(ParameterSlice /*parameters*/, const Signal& input, Signal& output, Random* noise) override {
    output.reshape(input.units, input.batch);
    if (noise == nullptr) {
      std::copy_n(input[0], input.size(), output[0]);
      return;
    }
    key_ = noise->bits();
    noise_kernels().drop(key_, rate_, input[0], input.size(), output[0]);
  }

  void backward(ParameterSlice /*parameters*/, const Signal& /*output*/, Signal& gradient) override {
    noise_kernels().drop(key_, rate_, gradient[0], gradient.size(), gradient[0]);
  }

 private:
  float rate_;
  std::uint64_t key_ = 0;
};

}  // namespace

Extent LayerSpec::output_of(Extent input) const {
  if (kind == Kind::dense) return {1, units, false};
  if (!goes_along_positions()) return input;
  if (kind == Kind::padding) return {input.positions + width - 1, input.channels, true};
  if (input.positions + 1 < width + std::max<std::size_t>(pool, 1)) {
    throw InputError(
        "a layer of the network needs {} positions, and only {} reach it. Use narrower filters or less "
        "pooling, or padding = \"same\".",
        width + std::max<std::size_t>(pool, 1) - 1, input.positions);
  }
  return {pool == kWholeLength ? 1 : (input.positions + 1 - width) / pool,
          kind == Kind::convolution ? units : input.channels, true};
}

std::unique_ptr<Layer> make_layer(const LayerSpec& spec, Extent input) {
  switch (spec.kind) {
    case LayerSpec::Kind::activation:
      return std::make_unique<Activate>(spec.activation);
    case LayerSpec::Kind::dropout:
      return std::make_unique<Dropout>(spec.rate);
    case LayerSpec::Kind::convolution:
      return make_convolution(spec, input);
    case LayerSpec::Kind::padding:
      return make_padding(spec, input);
    case LayerSpec::Kind::max_pool:
      return make_max_pool(spec, input);
    case LayerSpec::Kind::mean_pool:
      return make_mean_pool(input);
    case LayerSpec::Kind::dense:
      break;
  }
  return std::make_unique<Dense>(input, spec.units);
}

}  // namespace seqsweep
