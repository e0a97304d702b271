#include <fstream>

#include "methods/network/layer_list.hpp"
#include "methods/network/trainer.hpp"
#include "methods/network/training.hpp"
#include "numeric/simd/noise_kernels.hpp"
#include "seqsweep/registry.hpp"
#include "support.hpp"

namespace seqsweep {
namespace {

using NetworkEngine = ForEachKernel;

std::vector<LayerSpec> with_logits(const Value& layers, std::size_t classes) {
  std::vector<LayerSpec> specs = read_layers(layers);
  specs.push_back({LayerSpec::Kind::dense, classes});
  return specs;
}

/// Smooth values without ties, which tests/reference/torch_cnn.py makes too.
float wave(std::size_t index, double frequency) {
  const auto at = static_cast<double>(index);
  return static_cast<float>(std::sin(frequency * at + 0.001 * at * at));
}

Dataset dataset_of(std::size_t rows, std::size_t columns, auto value_at) {
  Dataset data = random_dataset(rows, 1, 3, Storage::reals, 1);
  std::vector<float> values(rows * columns);
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = value_at(i);
  data.records.features = FeatureMatrix::from_values(rows, columns, values);
  return data;
}

/// A nudge may cross a kink of ReLU or pooling, and a small one drowns in rounding, so several are tried,
/// on both sides.
void expect_finite_differences(const std::string& layers, std::size_t positions, std::size_t channels,
                               std::size_t row_count = 21) {
  constexpr double kTolerance = 5e-4;
  Random random(Seed{2});
  const Dataset data = dataset_of(row_count, positions * channels, [&](std::size_t /*index*/) {
    return static_cast<float>(2 * random.uniform() - 1);
  });
  TrainingView view = view_of(data, row_count);
  for (std::size_t row = 0; row < row_count; ++row) view.weights[row] = static_cast<float>((row + 1) % 4);
  Network network(with_logits(toml(layers), 3), positions * channels, channels);
  Random start(Seed{3});
  network.randomize(6, start);
  const auto loss = [&] {
    Random same_noise(Seed{4});
    return network.learn(view, all_indices(row_count), same_noise);
  };
  const double here = loss();
  const Aligned<float> gradient = network.gradient();
  ASSERT_GT(std::ranges::max(std::span(gradient).first(16)) - std::ranges::min(std::span(gradient).first(16)),
            3e-3)
      << layers;
  for (std::size_t i = 0; i < gradient.size();
       i += i < 64 || i >= network.weight_count() ? 1 : 1 + gradient.size() / 200) {
    const float value = network.parameters()[i];
    double least_gap = 1;
    for (const float nudge : {4e-3F, 1e-3F, 2.5e-4F, 1e-4F}) {
      network.parameters()[i] = value + nudge;
      const double above = (loss() - here) / nudge;
      network.parameters()[i] = value - nudge;
      const double below = (here - loss()) / nudge;
      for (const double slope : {(above + below) / 2, above, below})
        least_gap = std::min(least_gap, std::abs(gradient[i] - slope));
      if (least_gap < kTolerance) break;
    }
    network.parameters()[i] = value;
    ASSERT_LT(least_gap, kTolerance) << layers << ", parameter " << i << " of gradient " << gradient[i];
  }
}

TEST_P(NetworkEngine, DenseGradientsMatchFiniteDifferences) {
  for (const std::string& activation : activation_names()) {
    expect_finite_differences(
        fmt::format(
            R"([{{ type = "dense", units = 6 }}, "{0}", {{ type = "dropout", rate = 0.25 }}, {{ type = "dense", units = 4 }}, "{0}"])",
            activation),
        5, 1);
  }
}

TEST_P(NetworkEngine, ConvolutionGradientsMatchFiniteDifferences) {
  // The first convolution learns only through all that follows it.
  const std::string first = R"({ type = "conv", filters = 19, width = 3 }, "tanh")";
  for (
      const char* rest : {
          R"("max_pool", { type = "dropout", rate = 0.3 })",
          R"({ type = "conv", filters = 5, width = 4, padding = "same" }, "softsign", { type = "dense", units = 7 })",
          R"({ type = "conv", filters = 9, width = 2 }, "relu", { type = "max_pool", width = 3 })",
          R"({ type = "conv", filters = 9, width = 2 }, "max_pool")",
          R"({ type = "conv", filters = 17, width = 5 }, "global_max_pool")",
          R"({ type = "dropout", rate = 0.2 }, { type = "max_pool", width = 4 })",
          R"({ type = "dropout", rate = 0.2 }, "global_max_pool")",
          R"("global_mean_pool")",
      }) {
    expect_finite_differences(fmt::format("[{}, {}]", first, rest), 17, 4);
  }
  // So long that a row takes several blocks, and a batch several pieces.
  expect_finite_differences(R"([{ type = "conv", filters = 40, width = 3 }, "tanh", "max_pool"])", 500, 1, 9);
  expect_finite_differences(
      R"([{ type = "conv", filters = 40, width = 9 }, { type = "max_pool", width = 50 }, { type = "conv", filters = 4, width = 2 }])",
      500, 2, 40);
}

TEST_P(NetworkEngine, FollowsPyTorchFromTheSameWeights) {
  std::stringstream text;
  text << std::ifstream(SEQSWEEP_TEST_FIXTURES "/torch_cnn.txt").rdbuf();
  const Value runs = toml(text.str());
  ASSERT_EQ(runs.items.size(), 4);
  for (const Value& run : runs.items) {
    const Parameters settings(resolve_method("classifier", run.at("classifier")));
    const Parameters facts(run);
    const Dataset data =
        dataset_of(facts.count("rows"), facts.count("columns"), [](std::size_t i) { return wave(i, 0.7); });
    const TrainingView view = view_of(data, data.size());
    Network network(with_logits(settings.at("layers"), 3), facts.count("columns"),
                    settings.count("channels"));
    for (std::size_t i = 0; i < network.weight_count(); ++i)
      network.parameters()[i] = static_cast<float>(facts.real("scale")) * wave(i, 1.3);
    Trainer trainer(network, settings, view, {});
    for (const double expected : facts.reals("losses"))
      ASSERT_NEAR(trainer.step(), expected, 1e-3 * expected + 1e-4) << run.at("classifier").to_toml();
  }
}

TEST_P(NetworkEngine, DropoutSilencesItsShareAndKeepsTheMean) {
  constexpr std::size_t kCount = 64'000;
  const Aligned<float> ones(kCount, 1);
  Aligned<float> first(kCount);
  Aligned<float> second(kCount);
  Random keys(Seed{1});
  noise_kernels().drop(keys.bits(), 0.3F, ones.data(), kCount, first.data());
  noise_kernels().drop(keys.bits(), 0.3F, ones.data(), kCount, second.data());
  EXPECT_NEAR(static_cast<double>(std::ranges::count(first, 0.0F)) / kCount, 0.3, 0.01);
  EXPECT_NEAR(std::reduce(first.begin(), first.end(), 0.0) / kCount, 1, 0.01);
  // Independent of the neighbour, and of the other key.
  EXPECT_NEAR(std::inner_product(first.begin() + 1, first.end(), first.begin(), 0.0) / kCount, 1, 0.02);
  EXPECT_NEAR(std::inner_product(first.begin(), first.end(), second.begin(), 0.0) / kCount, 1, 0.02);
}

TEST_P(NetworkEngine, EachRuleOfDescentFollowsItsFormula) {
  for (int rule = 0; rule < 4; ++rule) {
    Aligned<float> parameters(16, 2);
    Aligned<float> first(16, 0.3F);
    Aligned<float> second(16, 0.2F);
    const Aligned<float> gradient(16, 0.5F);
    network_kernels().descend({static_cast<Descent>(rule), 0.1F, 0.25F, 0.9F, 0.99F, 0, true},
                              gradient.data(), 16, parameters.data(), first.data(), second.data());
    // With its decay the gradient is 1.
    const std::array changes{(0.27 + 0.1) / std::sqrt(0.198 + 0.01), 1 + 0.9 * (0.27 + 1),
                             std::sqrt(0.3 / (0.18 + 0.1)), 1 / std::sqrt(1.2)};
    EXPECT_THAT(parameters,
                testing::Each(testing::FloatNear(static_cast<float>(2 - 0.1 * changes[rule]), 1e-6F)))
        << rule;
  }
}

TEST_P(NetworkEngine, LimitsTheNormOfEachUnit) {
  Network network(std::vector<LayerSpec>{{LayerSpec::Kind::dense, 2}}, 2);
  std::ranges::copy(std::array{3.0F, 4.0F, 0.3F, 0.4F}, network.parameters().begin());
  network.limit_norms(1);
  EXPECT_THAT(std::vector(network.parameters().begin(), network.parameters().begin() + 4),
              testing::Pointwise(testing::FloatEq(), {0.6F, 0.8F, 0.3F, 0.4F}));
}

INSTANTIATE_TEST_SUITE_P(Kernels, NetworkEngine, testing::ValuesIn(available_kernels()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace seqsweep
