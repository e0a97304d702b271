#include "methods/network/layer_list.hpp"
#include "methods/network/training.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

class ConvolutionalNetwork : public Classifier {
 public:
  explicit ConvolutionalNetwork(const Parameters& parameters)
      : parameters_(parameters), layers_(read_layers(parameters.at("layers"))) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    return training_cost(layers_, channels(shape.channels), parameters_, shape);
  }

 private:
  [[nodiscard]] std::size_t channels(std::size_t of_features) const {
    return parameters_.is("channels", "auto") ? of_features : parameters_.count("channels");
  }

  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    return train_network(layers_, channels(view.features().channels()), parameters_, view, options.seed);
  }

  Parameters parameters_;
  std::vector<LayerSpec> layers_;
};

Value motif_network() {
  return Value::list({Value::table({{"type", "conv"}, {"filters", 32}, {"width", 9}}), "relu", "max_pool",
                      Value::table({{"type", "dropout"}, {"rate", 0.3}})});
}

}  // namespace

Method cnn_method() {
  return {
      .name = "cnn",
      .kind = "classifier",
      .summary =
          "A 1D convolutional network, over a vector of features or over the channels of `one_hot`. A dense "
          "layer and softmax follow the listed layers. Its loss curve is stored.",
      .citation = "LeCun, Bottou, Bengio and Haffner 1998, Proceedings of the IEEE 86:2278",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters = network_parameters({
          Parameter::any(
              "layers", motif_network(),
              "Tables with a `type`, or the type alone: `conv` (`filters`, `width`, and `padding` = "
              "`valid` or `same`), `max_pool` (`width`, 2 by default), `global_max_pool`, "
              "`global_mean_pool`, `dropout` (`rate`), `dense` (`units`), `relu`, `tanh`, "
              "`sigmoid`, `softsign` and `linear`.")
              .list(),
          Parameter::integer("channels", "auto",
                             "Consecutive columns that belong to one position. `auto` is what `one_hot`, "
                             "`profile` or `window_shares` has, scaled or not, and otherwise 1.")
              .at_least(1)
              .or_words({"auto"}),
      }),
      .make = construct<ConvolutionalNetwork>,
  };
}

}  // namespace seqsweep
