#include "methods/network/training.hpp"

#include <algorithm>
#include <cmath>

#include "base/memory.hpp"
#include "methods/network/trainer.hpp"
#include "methods/scores.hpp"
#include "seqsweep/checkpoint.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {
namespace {

struct NetworkModel : Model {
  std::vector<LayerSpec> layers;
  std::size_t channels = 1;
  Aligned<float> parameters;
  std::vector<Findings::Curve> curves;

  [[nodiscard]] Scores score(const Records& records) const override {
    Network network(layers, records.features.columns(), channels);
    network.parameters() = parameters;
    return network.probabilities(records.features);
  }

  void describe(const ColumnNames& /*input*/, Findings& findings) const override {
    findings.curves.insert(findings.curves.end(), curves.begin(), curves.end());
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, layers, channels, parameters, curves);
  }
};

double accuracy_on(const TrainingView& view, Network& network) {
  return 1 - weighted_error(view, Prediction::from(network.probabilities(view.features())).classes);
}

std::overflow_error divergence(std::size_t epoch, double loss) {
  return std::overflow_error(
      fmt::format("the network diverged: its loss was {:.3g} in epoch {}; lower learning_rate_init, or scale "
                  "the features",
                  loss, epoch + 1));
}

/// A loss can explode and stay finite, leaving dead units that give every row the same score.
/// That is told from a passing spike by an end that is no better than guessing from the classes' shares.
void reject_explosion(std::span<const double> losses, double starting_loss, const TrainingView& view) {
  constexpr double kExplosion = 10;
  const std::vector<double> weights = view.class_weights();
  const double total = std::reduce(weights.begin(), weights.end());
  double guessing = 0;
  for (const double weight : weights) guessing -= weight > 0 ? weight / total * std::log(weight / total) : 0;
  const auto peak = std::ranges::max_element(losses);
  if (*peak > kExplosion * std::max(starting_loss, guessing) && losses.back() > 0.99 * guessing)
    throw divergence(peak - losses.begin(), *peak);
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

double training_cost(std::vector<LayerSpec> layers, std::size_t channels, const Parameters& settings,
                     const Shape& shape) {
  layers.push_back({LayerSpec::Kind::dense, static_cast<std::size_t>(shape.classes)});
  Extent extent = input_extent(layers, static_cast<std::size_t>(shape.columns), channels);
  double weights = 0;
  double products = 0;
  double values = 0;
  for (const LayerSpec& layer : layers) {
    const bool is_dense = layer.kind == LayerSpec::Kind::dense;
    const auto own =
        static_cast<double>(layer.units * (is_dense ? extent.units() : layer.width * extent.channels));
    weights += own;
    products += own * static_cast<double>(is_dense ? 1 : extent.positions);
    extent = layer.output_of(extent);
    values += static_cast<double>(extent.units());
  }
  require_memory(20 * weights + 64 * values, "the network");
  return settings.real("max_iter") * shape.rows * (5e-8 + 6e-11 * products + 2e-10 * values);
}

ModelPointer train_network(std::vector<LayerSpec> layers, std::size_t channels, const Parameters& settings,
                           const TrainingView& view, Seed seed) {
  const bool has_sigmoid = std::ranges::count(layers, Activation::sigmoid, &LayerSpec::activation) > 0;
  layers.push_back({LayerSpec::Kind::dense, view.class_count});
  Network network(layers, view.features().columns(), channels);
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
  std::size_t epoch = 0;
  std::size_t idle = 0;
  Checkpoint checkpoint(digest_of("network", settings.table().to_toml(), view.fingerprint(), seed.value));
  checkpoint.restore(trainer, model->curves, model->parameters, best, epoch, idle);
  while (epoch < settings.count("max_iter") && static_cast<double>(idle) <= patience) {
    const double loss = model->curves.front().values.emplace_back(trainer.step());
    if (!std::isfinite(loss)) throw divergence(epoch, loss);
    const double merit =
        validates ? model->curves.back().values.emplace_back(accuracy_on(validation, network)) : -loss;
    idle = merit < best + settings.real("tol") ? idle + 1 : 0;
    if (validates && merit > best) model->parameters = network.parameters();
    best = std::max(best, merit);
    ++epoch;
    checkpoint.save_when_due(trainer, model->curves, model->parameters, best, epoch, idle);
    if (checkpoint.is_cut_short(epoch, settings.count("max_iter"))) break;
  }
  reject_explosion(model->curves.front().values, trainer.starting_loss(), training);
  if (!validates) model->parameters = std::move(network.parameters());
  model->channels = channels;
  model->layers = std::move(layers);
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(NetworkModel, "network")
