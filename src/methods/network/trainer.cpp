#include "methods/network/trainer.hpp"

#include <algorithm>
#include <cmath>

namespace seqsweep {
namespace {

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

}  // namespace

std::vector<std::string> solver_names() {
  return {"adam", "sgd", "adadelta", "adagrad"};
}

Trainer::Trainer(Network& network, const Parameters& settings, const TrainingView& view, Seed seed)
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

double Trainer::step() {
  if (batch_size_ < order_.size()) random_.shuffle(order_);
  double total = 0;
  for (std::size_t first = 0; first < order_.size(); first += batch_size_) {
    const IndexSpan rows = IndexSpan(order_).subspan(first, std::min(batch_size_, order_.size() - first));
    const auto count = static_cast<double>(rows.size());
    total += network_.learn(view_, rows, random_) * count;
    total += alpha_ / 2 * descend(alpha_ / count);
    if (starting_loss_ < 0) starting_loss_ = total / count;
  }
  return total / static_cast<double>(order_.size());
}

double Trainer::descend(double decay) {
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

}  // namespace seqsweep
