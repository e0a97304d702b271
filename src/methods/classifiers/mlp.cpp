#include "methods/network/training.hpp"
#include "methods/used_columns_model.hpp"
#include "seqsweep/classifier.hpp"

namespace seqsweep {
namespace {

/// With scikit-learn's names for two of them.
std::vector<std::string> accepted_activations() {
  std::vector<std::string> names = activation_names();
  names.insert(names.end(), {"logistic", "identity"});
  return names;
}

class MultilayerPerceptron : public Classifier {
 public:
  explicit MultilayerPerceptron(const Parameters& parameters) : parameters_(parameters) {
    auto activation = parameters.one_of<Activation>("activation", activation_names());
    if (parameters.is("activation", "logistic")) activation = Activation::sigmoid;
    if (parameters.is("activation", "identity")) activation = Activation::linear;
    const auto dropout = static_cast<float>(parameters.real("dropout"));
    for (const std::size_t units : parameters.counts("hidden_layer_sizes")) {
      layers_.push_back({.kind = LayerSpec::Kind::dense, .units = units});
      layers_.push_back({.kind = LayerSpec::Kind::activation, .activation = activation});
      if (dropout > 0) layers_.push_back({.kind = LayerSpec::Kind::dropout, .rate = dropout});
    }
  }

  [[nodiscard]] double cost(const Shape& shape) const override {
    return training_cost(layers_, 1, parameters_, with_used_columns(shape));
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& given, const FitOptions& options) const override {
    return fit_on_used_columns(given, [&](const TrainingView& view) {
      return train_network(layers_, 1, parameters_, view, options.seed);
    });
  }

  Parameters parameters_;
  std::vector<LayerSpec> layers_;
};

}  // namespace

Method mlp_method() {
  return {
      .name = "mlp",
      .kind = "classifier",
      .version = 2,
      .summary = "A fully connected network with a softmax output. Its loss curve is stored.",
      .citation = "Rumelhart, Hinton and Williams 1986, Nature 323:533",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters = network_parameters({
          Parameter::integer("hidden_layer_sizes", 100, "Units in each hidden layer.")
              .between(1, 100'000)
              .list(),
          Parameter::choice("activation", accepted_activations(),
                            "`logistic` is `sigmoid`, and `identity` is `linear`."),
          Parameter::real("dropout", 0.0, "The share of each hidden layer that is silenced in training.")
              .between(0, 0.99),
      }),
      .make = construct<MultilayerPerceptron>,
  };
}

}  // namespace seqsweep
