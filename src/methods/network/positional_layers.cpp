#include "methods/network/positional_layers.hpp"

#include <algorithm>

#include "numeric/simd/convolution_kernels.hpp"

namespace seqsweep {
namespace {

/// A layer without parameters that treats each row by itself.
class RowLayer : public Layer {
 public:
  RowLayer(Extent input, Extent output) : input_(input), output_(output) {}

  void forward(ParameterSlice /*parameters*/, const Signal& input, Signal& output, Random* /*noise*/) final {
    output.reshape(output_.units(), input.batch);
    for (std::size_t row = 0; row < input.batch; ++row) forward_row(row, input.row(row), output.row(row));
  }

  void backward(ParameterSlice /*parameters*/, const Signal& /*output*/, Signal& gradient) final {
    spare_.reshape(input_.units(), gradient.batch);
    for (std::size_t row = 0; row < gradient.batch; ++row)
      backward_row(row, gradient.row(row), spare_.row(row));
    std::swap(gradient, spare_);
  }

 protected:
  Extent input_;
  Extent output_;

 private:
  virtual void forward_row(std::size_t row, const float* input, float* output) = 0;
  virtual void backward_row(std::size_t row, const float* at_output, float* at_input) = 0;

  Signal spare_;
};

class Padding : public RowLayer {
 public:
  using RowLayer::RowLayer;

 private:
  [[nodiscard]] std::size_t before() const {
    return (output_.positions - input_.positions) / 2 * input_.channels;
  }

  void forward_row(std::size_t /*row*/, const float* input, float* output) override {
    std::fill(std::copy_n(input, input_.units(), std::fill_n(output, before(), 0.0F)),
              output + output_.units(), 0.0F);
  }

  void backward_row(std::size_t /*row*/, const float* at_output, float* at_input) override {
    std::copy_n(at_output + before(), input_.units(), at_input);
  }
};

class MaxPool : public RowLayer {
 public:
  MaxPool(const LayerSpec& spec, Extent input)
      : RowLayer(input, spec.output_of(input)),
        shape_{output_.positions, spec.pool == LayerSpec::kWholeLength ? input.positions : spec.pool,
               input.channels} {}

 private:
  void forward_row(std::size_t row, const float* input, float* output) override {
    winners_.resize(std::max(winners_.size(), (row + 1) * output_.units()));
    convolution_kernels().pool(shape_, input, output, &winners_[row * output_.units()]);
  }

  void backward_row(std::size_t row, const float* at_output, float* at_input) override {
    convolution_kernels().unpool(shape_, at_output, &winners_[row * output_.units()], at_input);
    std::fill(at_input + shape_.width * output_.units(), at_input + input_.units(), 0.0F);
  }

  PoolShape shape_;
  Indices winners_;
};

class MeanPool : public RowLayer {
 public:
  explicit MeanPool(Extent input)
      : RowLayer(input, {1, input.channels, true}), share_(1 / static_cast<float>(input.positions)) {}

 private:
  void forward_row(std::size_t /*row*/, const float* input, float* output) override {
    convolution_kernels().multiply(
        {&share_, 0, 0, input, input_.channels, nullptr, 0, output, 0, 1, input_.channels, input_.positions});
  }

  void backward_row(std::size_t /*row*/, const float* at_output, float* at_input) override {
    convolution_kernels().multiply({&share_, 0, 0, at_output, 0, nullptr, 0, at_input, input_.channels,
                                    input_.positions, input_.channels, 1});
  }

  float share_;
};

}  // namespace

std::unique_ptr<Layer> make_padding(const LayerSpec& spec, Extent input) {
  return std::make_unique<Padding>(input, spec.output_of(input));
}

std::unique_ptr<Layer> make_max_pool(const LayerSpec& spec, Extent input) {
  return std::make_unique<MaxPool>(spec, input);
}

std::unique_ptr<Layer> make_mean_pool(Extent input) {
  return std::make_unique<MeanPool>(input);
}

}  // namespace seqsweep
