#include "methods/network/network.hpp"

#include "support.hpp"

namespace seqsweep {
namespace {

using NetworkEngine = ForEachKernel;

TEST_P(NetworkEngine, GradientsMatchFiniteDifferences) {
  using enum LayerSpec::Kind;
  const Dataset data = random_dataset(21, 5, 3, Storage::reals, 1);
  const Indices rows = all_indices(data.size());
  const std::vector<float> weights = {1, 2, 1, 3, 1, 1, 1, 1, 2, 1, 1, 1, 1, 1, 1, 0, 1, 1, 1, 1, 1};
  for (int kind = 0; kind < 5; ++kind) {
    const LayerSpec squash{.kind = activation, .activation = static_cast<Activation>(kind)};
    Network network(
        std::vector<LayerSpec>{
            {dense, 6}, squash, {.kind = dropout, .rate = 0.25F}, {dense, 4}, squash, {dense, 3}},
        5);
    Random start(Seed{3});
    network.randomize(6, start);
    const auto loss = [&] {
      Random same_noise(Seed{4});
      network.forward(data.records.features, rows, &same_noise);
      return network.backward(data.labels, weights, rows);
    };
    loss();
    const Aligned<float> gradient = network.gradient();
    for (std::size_t i = 0; i < gradient.size(); ++i) {
      constexpr float kNudge = 1e-3F;
      const float value = network.parameters()[i];
      network.parameters()[i] = value + kNudge;
      const double above = loss();
      network.parameters()[i] = value - kNudge;
      ASSERT_NEAR(gradient[i], (above - loss()) / (2 * kNudge), 1e-3)
          << "activation " << kind << ", parameter " << i;
      network.parameters()[i] = value;
    }
  }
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
