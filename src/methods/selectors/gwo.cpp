#include <algorithm>
#include <map>

#include "methods/selectors/shared_fitness.hpp"
#include "methods/solvers/wolf_pack.hpp"
#include "seqsweep/checkpoint.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/selector.hpp"

// After serialization.hpp, which it depends on.
#include <boost/serialization/map.hpp>

namespace seqsweep {
namespace {

/// In the order of WolfPack::Schedule.
std::vector<std::string> schedule_names() {
  return {"linear", "chebyshev", "gauss", "sinusoidal", "circle"};
}

class GreyWolfSelector : public Selector {
 public:
  explicit GreyWolfSelector(const Parameters& parameters)
      : Selector(parameters),
        definition_(parameters.table()),
        fitness_(make<Classifier>(parameters.at("fitness"))),
        validation_fraction_(parameters.real("validation_fraction")),
        refit_(parameters.flag("refit")) {
    settings_ = {
        .wolves = parameters.count("wolves"),
        .iterations = parameters.count("iterations"),
        .schedule = parameters.one_of<WolfPack::Schedule>("schedule", schedule_names()),
        .binarize = parameters.flag("binarize"),
        .remember_leaders = parameters.is("leaders", "best_seen"),
    };
  }

  [[nodiscard]] Selection select(const TrainingView& view, Seed seed) const override {
    const Split split = holdout_split(view, validation_fraction_, seed.child("validation"));
    SharedFitness fitness({definition_.at("fitness"), view, split, seed.child("fitness")});
    WolfPack pack(settings_, view.features().columns(), seed.child("pack"));
    std::map<Digest, double> known_errors;
    Checkpoint checkpoint(digest_of(definition_.to_toml(), view.fingerprint(), seed.value));
    checkpoint.restore(pack, known_errors);
    while (!pack.is_finished() && !checkpoint.is_cut_short(pack.curve().size(), settings_.iterations)) {
      std::vector<Digest> wolves;
      std::vector<Indices> fresh;
      for (Indices& subset : pack.subsets()) {
        const Digest key = digest_of(subset);
        if (!known_errors.contains(key) && std::ranges::count(wolves, key) == 0)
          fresh.push_back(std::move(subset));
        wolves.push_back(key);
      }
      fitness.judge(fresh, [&](std::size_t index, double error) {
        known_errors[digest_of(fresh[index])] = error;
        checkpoint.save_when_due(pack, known_errors);
      });
      std::vector<double> errors;
      for (const Digest& wolf : wolves) errors.push_back(known_errors.at(wolf));
      pack.step(errors);
    }
    Indices columns = pack.alpha_subset();
    if (columns.empty()) columns = all_indices(view.features().columns());
    return {std::move(columns), refit_ ? Indices() : split.kept, {{"gwo_error", pack.curve()}}};
  }

  double plan(const Dataset& /*data*/, Shape& shape) const override {
    shape.columns = std::ceil(0.4 * shape.columns);
    Shape wolf = shape;
    wolf.queries = shape.rows * validation_fraction_;
    wolf.rows -= wolf.queries;
    return static_cast<double>(settings_.wolves * settings_.iterations) * fitness_->cost(wolf);
  }

 private:
  Value definition_;
  ClassifierPointer fitness_;
  double validation_fraction_;
  bool refit_;
  WolfPack::Settings settings_;
};

}  // namespace

Method gwo_method() {
  return {
      .name = "gwo",
      .kind = "selector",
      .summary =
          "Grey wolf search for the subset of columns with the least error on a validation part of the "
          "training rows.",
      .citation = "Hamouda and Tarek 2024, doi:10.1371/journal.pone.0310698",
      .capabilities = {.supervised = true},
      .parameters =
          {
              Parameter::integer("wolves", 20, "Size of the pack.").between(3, 10'000),
              Parameter::integer("iterations", 80, "Generations.").between(1, 1'000'000),
              Parameter::choice(
                  "schedule", schedule_names(),
                  "The pack's reach falls linearly from 2 to 0, or is that times a chaotic map."),
              Parameter::flag("binarize", false,
                              "Round positions after every move, as in the paper's Algorithm 2."),
              Parameter::choice("leaders", {"best_seen", "current"},
                                "The best three so far, or of the current pack as in Algorithm 2."),
              Parameter::part("fitness", "classifier", "classifier",
                              "Judges a subset. The default is the pipeline's own.")
                  .or_words({"classifier"}),
              Parameter::real("validation_fraction", 0.25, "The share of the rows that judges a subset.")
                  .inside(0, 1),
              Parameter::flag(
                  "refit", true,
                  "Fit the classifier on all the training rows. If false, the validation part stays out, so "
                  "the model is alpha's, as in the paper."),
          },
      .make = construct<GreyWolfSelector>,
  };
}

}  // namespace seqsweep
