#include "methods/network/convolution.hpp"

#include <algorithm>

#include "numeric/simd/convolution_kernels.hpp"
#include "numeric/simd/row_kernels.hpp"

namespace seqsweep {
namespace {

/// Unpooled outputs exist only for one block of positions at a time, which stays in the nearest cache.
/// Only a pooling's winners have a gradient. Where they are few, the backward pass visits them alone.
class Convolution : public Layer {
 public:
  Convolution(const LayerSpec& spec, Extent input)
      : input_(input),
        output_(spec.output_of(input)),
        filters_(spec.units),
        window_(spec.width * input.channels),
        pool_(spec.pool == LayerSpec::kWholeLength ? input.positions + 1 - spec.width : spec.pool),
        pools_per_block_(round_up(kBlockValues / filters_ / pool_ + 1, pool_ < 12 ? 6 : 1)),
        visits_winners_(kCostOfAVisit + 1.5 * static_cast<double>(window_) <
                        static_cast<double>(pool_ * window_)),
        block_(std::min(pools_per_block_, output_.positions) * pool_ * filters_),
        by_filter_(window_ * filters_),
        visits_(visits_winners_ ? filters_ : 0) {}

  [[nodiscard]] std::size_t fan_in() const override { return window_; }
  [[nodiscard]] std::size_t bias_count() const override { return filters_; }

  void forward(ParameterSlice parameters, const Signal& input, Signal& output, Random* /*noise*/) override {
    output.reshape(output_.units(), input.batch);
    if (pool_ > 1 && winners_.size() < output.size()) winners_.resize(output.size());
    for (std::size_t filter = 0; filter < filters_; ++filter) {
      for (std::size_t i = 0; i < window_; ++i)
        by_filter_[i * filters_ + filter] = parameters.weights[filter * window_ + i];
    }
    for_each_block(input.batch, [&](const Block& block) {
      float* pooled = output.row(0) + block.output;
      convolution_kernels().multiply({input.row(0) + block.input, input_.channels, 1, by_filter_.data(),
                                      filters_, parameters.biases, 0, pool_ > 1 ? block_.data() : pooled,
                                      filters_, block.positions(), filters_, window_});
      if (pool_ > 1) convolution_kernels().pool(block.shape, block_.data(), pooled, &winners_[block.output]);
    });
  }

  void learn(const Signal& input, const Signal& output_gradient, ParameterSlice gradient,
             bool adds) override {
    if (!adds) {
      std::fill_n(gradient.weights, filters_ * window_, 0.0F);
      std::fill_n(gradient.biases, filters_, 0.0F);
    }
    if (visits_winners_) return learn_from_winners(input, output_gradient, gradient);
    std::ranges::fill(by_filter_, 0.0F);
    for_each_block(input.batch, [&](const Block& block) {
      add_to_biases(output_gradient.row(0) + block.output, block.shape.windows, gradient.biases);
      convolution_kernels().multiply({input.row(0) + block.input, 1, input_.channels,
                                      unpooled(output_gradient, block), filters_, by_filter_.data(), filters_,
                                      by_filter_.data(), filters_, window_, filters_, block.positions()});
    });
    for (std::size_t filter = 0; filter < filters_; ++filter) {
      for (std::size_t i = 0; i < window_; ++i)
        gradient.weights[filter * window_ + i] += by_filter_[i * filters_ + filter];
    }
  }

  void backward(ParameterSlice parameters, const Signal& /*output*/, Signal& gradient) override {
    spare_.reshape(input_.units(), gradient.batch);
    std::fill_n(spare_.row(0), spare_.size(), 0.0F);
    for (std::size_t filter = 0; filter < visits_.size(); ++filter) {
      row_kernels().scatter(spare_.row(0), windows_of(visits_[filter]), visits_[filter].gradients.data(),
                            parameters.weights + filter * window_);
    }
    for_each_block(visits_winners_ ? 0 : gradient.batch, [&](const Block& block) {
      float* target = spare_.row(0) + block.input;
      convolution_kernels().multiply({unpooled(gradient, block), filters_, 1, parameters.weights, window_,
                                      target, input_.channels, target, input_.channels, block.positions(),
                                      window_, filters_});
    });
    std::swap(gradient, spare_);
  }

 private:
  static constexpr std::size_t kBlockValues = 3000;
  static constexpr double kCostOfAVisit = 64;  // In the multiplications that a matrix product does meanwhile.

  /// Some pooling windows of one row, and where their values start in the batch.
  struct Block {
    std::size_t input;
    std::size_t output;
    PoolShape shape;

    [[nodiscard]] std::size_t positions() const { return shape.windows * shape.width; }
  };

  /// The places in the batch at which one filter has a gradient.
  struct Visits {
    Indices positions;
    std::vector<float> gradients;
    std::size_t count = 0;
  };

  void for_each_block(std::size_t rows, auto use) const {
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t first = 0; first < output_.positions; first += pools_per_block_) {
        use(Block{row * input_.units() + first * pool_ * input_.channels,
                  row * output_.units() + first * filters_,
                  {std::min(pools_per_block_, output_.positions - first), pool_, filters_}});
      }
    }
  }

  const float* unpooled(const Signal& gradient, const Block& block) {
    if (pool_ == 1) return gradient.row(0) + block.output;
    convolution_kernels().unpool(block.shape, gradient.row(0) + block.output, &winners_[block.output],
                                 block_.data());
    return block_.data();
  }

  void add_to_biases(const float* gradient, std::size_t positions, float* biases) {
    if (counting_.size() < positions) {
      counting_ = all_indices(positions);
      ones_.assign(positions, 1);
    }
    row_kernels().gather(gradient, {IndexSpan(counting_).first(positions), filters_, filters_}, ones_.data(),
                         biases);
  }

  [[nodiscard]] ChosenRows windows_of(const Visits& visits) const {
    return {IndexSpan(visits.positions).first(visits.count), input_.channels, window_};
  }

  void learn_from_winners(const Signal& input, const Signal& output_gradient, ParameterSlice gradient) {
    const std::size_t pools = input.batch * output_.positions;
    add_to_biases(output_gradient.row(0), pools, gradient.biases);
    for (std::size_t filter = 0; filter < filters_; ++filter) {
      Visits& visits = visits_[filter];
      visits.positions.resize(pools);
      visits.gradients.resize(pools);
      std::size_t count = 0;
      for (std::size_t row = 0, at = filter; row < input.batch; ++row) {
        for (std::size_t window = 0; window < output_.positions; ++window, at += filters_) {
          const float value = output_gradient.values[at];
          visits.positions[count] =
              static_cast<std::uint32_t>(row * input_.positions + window * pool_ + winners_[at]);
          visits.gradients[count] = value;
          count += value != 0 ? 1 : 0;
        }
      }
      visits.count = count;
      row_kernels().gather(input.row(0), windows_of(visits), visits.gradients.data(),
                           gradient.weights + filter * window_);
    }
  }

  Extent input_;
  Extent output_;
  std::size_t filters_;
  std::size_t window_;
  std::size_t pool_;
  std::size_t pools_per_block_;
  bool visits_winners_;
  Aligned<float> block_;
  Aligned<float> by_filter_;  // The weights, or their gradient, with the filters side by side.
  std::vector<Visits> visits_;
  Aligned<std::uint32_t> winners_;
  Indices counting_;
  std::vector<float> ones_;
  Signal spare_;
};

}  // namespace

std::unique_ptr<Layer> make_convolution(const LayerSpec& spec, Extent input) {
  return std::make_unique<Convolution>(spec, input);
}

}  // namespace seqsweep
