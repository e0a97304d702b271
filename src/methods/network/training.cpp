#include "methods/network/training.hpp"

#include <algorithm>
#include <cmath>

#include "methods/network/network.hpp"
#include "methods/scores.hpp"
#include "seqsweep/serialization.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {
namespace {

/// In the order of Descent.
std::vector<std::string> solver_names() {
  return {"adam", "sgd", "adadelta", "adagrad"};
}

struct NetworkModel : Model {
  std::vector<LayerSpec> layers;
  Aligned<float> parameters;
  std::vector<Findings::Curve> curves;

  [[nodiscard]] Scores score(const Records& records) const override {
    Network network(layers, records.features.columns());
    network.parameters() = parameters;
    return network.probabilities(records.features);
  }

  void describe(const ColumnNames& /*input*/, Findings& findings) const override {
    findings.curves.insert(findings.curves.end(), curves.begin(), curves.end());
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, layers, parameters, curves);
  }
};

DescentStep descent_rule(const Parameters& settings) {
  const auto rule = settings.one_of<Descent>("solver", solver_names());
  const auto number = [&](const char* key, double otherwise) {
    return static_cast<float>(settings.real_or(key, otherwise));
  };
  return {
      .rule = rule,
      .rate = number("learning_rate_init", rule == Descent::adadelta  ? 1
                                           : rule == Descent::adagrad ? 0.01
                                                                      : 0.001),
      .decay = 0,
      .first_memory = number("momentum", number("beta_1", number("rho", 0))),
      .second_memory = number("beta_2", 0),
      .epsilon = rule == Descent::adadelta ? 1e-6F : 1e-8F,
      .looks_ahead = settings.has("nesterovs_momentum") && settings.flag("nesterovs_momentum"),
  };
}

/// A network part of the way through training.
class Trainer {
 public:
  Trainer(Network& network, const Parameters& settings, const TrainingView& view, Seed seed)
      : network_(network),
        view_(view),
        rule_(descent_rule(settings)),
        alpha_(settings.real("alpha")),
        max_norm_(static_cast<float>(settings.real_or("max_norm", 0))),
        batch_size_(settings.is("batch_size", "all")
                        ? view.size()
                        : static_cast<std::size_t>(settings.real_or("batch_size", 200))),
        random_(seed),
        order_(all_indices(view.size())),
        first_(network.parameters().size()),
        second_(first_.size()) {}

  /// One epoch. Returns its mean loss, with the penalty.
  double step() {
    if (batch_size_ < order_.size()) random_.shuffle(order_);
    double total = 0;
    for (std::size_t first = 0; first < order_.size(); first += batch_size_) {
      const IndexSpan rows = IndexSpan(order_).subspan(first, std::min(batch_size_, order_.size() - first));
      network_.forward(view_.features(), rows, &random_);
      total += network_.backward(view_.labels, view_.weights, rows) * static_cast<double>(rows.size());
      total += alpha_ / 2 * descend(alpha_ / static_cast<double>(rows.size()));
    }
    return total / static_cast<double>(order_.size());
  }

 private:
  /// Returns the sum of the squared weights.
  double descend(double decay) {
    DescentStep step = rule_;
    first_bias_ *= step.first_memory;
    second_bias_ *= step.second_memory;
    if (step.rule == Descent::adam)
      step.rate *= static_cast<float>(std::sqrt(1 - second_bias_) / (1 - first_bias_));
    const auto update = [&](std::size_t begin, std::size_t end) {
      return network_kernels().descend(step, &network_.gradient()[begin], end - begin,
                                       &network_.parameters()[begin], &first_[begin], &second_[begin]);
    };
    update(network_.weight_count(), first_.size());
    step.decay = static_cast<float>(decay);
    const double squares = update(0, network_.weight_count());
    if (max_norm_ > 0) network_.limit_norms(max_norm_);
    return squares;
  }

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
};

double accuracy_on(const TrainingView& view, Network& network) {
  return 1 - weighted_error(view, Prediction::from(network.probabilities(view.features())).classes);
}

}  // namespace

std::vector<std::string> activation_names() {
  return {"relu", "tanh", "sigmoid", "softsign", "linear"};
}

std::vector<Parameter> network_parameters(std::vector<Parameter> own) {
  own.insert(
      own.end(),
      {
          Parameter::choice("solver", solver_names(), "The rule of descent."),
          Parameter::real("learning_rate_init", "auto",
                          "`auto` is 0.001, but 1 for Adadelta and 0.01 for Adagrad.")
              .above(0)
              .or_words({"auto"}),
          Parameter::real("momentum", 0.9, "The share of the last step that is kept.")
              .between(0, 1)
              .only_when("solver", {"sgd"}),
          Parameter::flag("nesterovs_momentum", true, "Look ahead along the momentum.")
              .only_when("solver", {"sgd"}),
          Parameter::real("beta_1", 0.9, "The memory of the mean gradient.")
              .between(0, 0.9999)
              .only_when("solver", {"adam"}),
          Parameter::real("beta_2", 0.999, "The memory of the squared gradient.")
              .between(0, 0.99999)
              .only_when("solver", {"adam"}),
          Parameter::real("rho", 0.95, "The memory of both averages.")
              .inside(0, 1)
              .only_when("solver", {"adadelta"}),
          Parameter::real("alpha", 1e-4, "The L2 penalty, which is divided by the batch's size.").at_least(0),
          Parameter::real("max_norm", "none", "A limit on the length of each unit's incoming weights.")
              .above(0)
              .or_words({"none"}),
          Parameter::integer("batch_size", "auto", "`auto` is 200.").at_least(1).or_words({"auto", "all"}),
          Parameter::integer("max_iter", 200, "Epochs at most.").at_least(1),
          Parameter::flag("early_stopping", false,
                          "Watch the accuracy on a part of the training rows instead of the loss, and keep "
                          "the best epoch."),
          Parameter::real("validation_fraction", 0.1, "The size of that part.")
              .inside(0, 1)
              .only_when("early_stopping", {"true"}),
          Parameter::real("tol", 1e-4, "The least gain that counts as progress.").at_least(0),
          Parameter::integer("n_iter_no_change", 10,
                             "Training ends after more epochs than this without progress.")
              .at_least(1)
              .or_words({"none"}),
      });
  return own;
}

ModelPointer train_network(std::vector<LayerSpec> layers, const Parameters& settings,
                           const TrainingView& view, Seed seed) {
  const bool has_sigmoid = std::ranges::count(layers, Activation::sigmoid, &LayerSpec::activation) > 0;
  layers.push_back({LayerSpec::Kind::dense, view.class_count});
  Network network(layers, view.features().columns());
  Random start(seed.child("start"));
  network.randomize(has_sigmoid ? 2 : 6, start);

  const bool validates = settings.flag("early_stopping");
  const Split split =
      validates ? holdout_split(view, settings.real("validation_fraction"), seed.child("validation"))
                : Split();
  const TrainingView training = validates ? view.take_rows(split.kept) : view;
  const TrainingView validation = view.take_rows(split.held_out);
  Trainer trainer(network, settings, training, seed.child("batches"));

  auto model = std::make_shared<NetworkModel>();
  model->curves.push_back({"loss", {}});
  if (validates) model->curves.push_back({"validation_accuracy", {}});
  const double patience = settings.real_or("n_iter_no_change", std::numeric_limits<double>::infinity());
  double best = -std::numeric_limits<double>::infinity();
  for (std::size_t epoch = 0, idle = 0;
       epoch < settings.count("max_iter") && static_cast<double>(idle) <= patience; ++epoch) {
    const double loss = model->curves.front().values.emplace_back(trainer.step());
    if (!std::isfinite(loss)) {
      throw std::overflow_error(fmt::format(
          "the network diverged in epoch {}; lower learning_rate_init, or scale the features", epoch + 1));
    }
    const double merit =
        validates ? model->curves.back().values.emplace_back(accuracy_on(validation, network)) : -loss;
    idle = merit < best + settings.real("tol") ? idle + 1 : 0;
    if (validates && merit > best) model->parameters = network.parameters();
    best = std::max(best, merit);
  }
  if (!validates) model->parameters = std::move(network.parameters());
  model->layers = std::move(layers);
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(NetworkModel, "network")
