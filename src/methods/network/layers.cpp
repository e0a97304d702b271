#include "methods/network/layers.hpp"

#include <algorithm>
#include <utility>

#include "numeric/blas.hpp"

namespace seqsweep {
namespace {

class Dense : public Layer {
 public:
  Dense(std::size_t inputs, std::size_t outputs) : inputs_(inputs), outputs_(outputs) {}

  [[nodiscard]] std::size_t fan_in() const override { return inputs_; }
  [[nodiscard]] std::size_t bias_count() const override { return outputs_; }

  void forward(ParameterSlice parameters, const Signal& input, Signal& output, Random* /*noise*/) override {
    const std::size_t batch = input.batch;
    output.reshape(outputs_, batch);
    for (std::size_t unit = 0; unit < outputs_; ++unit)
      std::fill_n(output[unit], batch, parameters.biases[unit]);
    multiply_blocks({parameters.weights, inputs_}, {input[0], batch}, outputs_, batch, inputs_, 1, output[0],
                    batch);
  }

  void learn(const Signal& input, const Signal& output_gradient, ParameterSlice gradient) override {
    const std::size_t batch = input.batch;
    multiply_blocks({output_gradient[0], batch}, {input[0], batch, true}, outputs_, inputs_, batch, 0,
                    gradient.weights, inputs_);
    for (std::size_t unit = 0; unit < outputs_; ++unit)
      gradient.biases[unit] = network_kernels().sum(output_gradient[unit], batch);
  }

  void backward(ParameterSlice parameters, const Signal& /*output*/, Signal& gradient) override {
    const std::size_t batch = gradient.batch;
    spare_.reshape(inputs_, batch);
    multiply_blocks({parameters.weights, inputs_, true}, {gradient[0], batch}, inputs_, batch, outputs_, 0,
                    spare_[0], batch);
    std::swap(gradient, spare_);
  }

 private:
  std::size_t inputs_;
  std::size_t outputs_;
  Signal spare_;
};

class Activate : public Layer {
 public:
  explicit Activate(Activation activation) : activation_(activation) {}

  void forward(ParameterSlice /*parameters*/, const Signal& input, Signal& output,
               Random* /*noise*/) override {
    output.reshape(input.units, input.batch);
    network_kernels().activate(activation_, input[0], input.values.size(), output[0]);
  }

  void backward(ParameterSlice /*parameters*/, const Signal& output, Signal& gradient) override {
    network_kernels().pass_back(activation_, output[0], output.values.size(), gradient[0]);
  }

 private:
  Activation activation_;
};

/// Scales up what it keeps, so that predicting needs no correction.
class Dropout : public Layer {
 public:
  explicit Dropout(float rate)
      : least_kept_(static_cast<std::uint32_t>(rate * 65536)),
        gain_(65536 / static_cast<float>(65536 - least_kept_)) {}

  void forward(ParameterSlice /*parameters*/, const Signal& input, Signal& output, Random* noise) override {
    output = input;
    if (noise == nullptr) return;
    factors_.resize(input.values.size());
    for (std::size_t i = 0; i < factors_.size(); i += 4) {
      const std::uint64_t bits = noise->bits();
      for (std::size_t part = 0; part < 4; ++part)
        factors_[i + part] = gain_ * static_cast<float>((bits >> 16 * part & 0xffff) >= least_kept_);
    }
    scale(output);
  }

  void backward(ParameterSlice /*parameters*/, const Signal& /*output*/, Signal& gradient) override {
    scale(gradient);
  }

 private:
  void scale(Signal& signal) const {
    std::ranges::transform(signal.values, factors_, signal.values.begin(), std::multiplies());
  }

  std::uint32_t least_kept_;
  float gain_;
  Aligned<float> factors_;
};

}  // namespace

std::unique_ptr<Layer> make_layer(const LayerSpec& spec, std::size_t& units) {
  if (spec.kind == LayerSpec::Kind::activation) return std::make_unique<Activate>(spec.activation);
  if (spec.kind == LayerSpec::Kind::dropout) return std::make_unique<Dropout>(spec.rate);
  return std::make_unique<Dense>(std::exchange(units, spec.units), spec.units);
}

}  // namespace seqsweep
