#include <algorithm>
#include <cmath>

#include "methods/scores.hpp"
#include "numeric/neighbours.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/classifier.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct NeighbourLists {
  std::size_t length;
  std::vector<Neighbour> neighbours;

  [[nodiscard]] std::size_t bytes() const { return std::span(neighbours).size_bytes(); }
};

struct NeighbourModel : Model {
  FeatureMatrix references;
  Indices labels;
  std::vector<float> weights;
  std::size_t class_count = 0;
  std::size_t k = 0;
  Measure measure = Measure::squared_distance;
  bool by_distance = false;
  bool shares_search = false;

  [[nodiscard]] Scores score(const Records& records) const override {
    const auto lists = search(records.features);
    Scores votes(records.size(), class_count);
    for (std::size_t row = 0; row < records.size(); ++row) {
      const auto nearest = std::span(lists->neighbours).subspan(row * lists->length, k);
      for (const Neighbour& neighbour : nearest) {
        votes[row][labels[neighbour.row]] += weights[neighbour.row] * closeness(neighbour, nearest.front());
      }
    }
    normalize_rows(votes);
    return votes;
  }

  [[nodiscard]] double closeness(Neighbour neighbour, Neighbour nearest) const {
    if (!by_distance) return 1;
    if (nearest.distance == 0) return neighbour.distance == 0 ? 1 : 0;
    return 1 / (measure == Measure::squared_distance ? std::sqrt(double{neighbour.distance})
                                                     : neighbour.distance);
  }

  /// A list for a larger k starts with the list for a smaller one, so one search serves a grid over k.
  [[nodiscard]] std::shared_ptr<const NeighbourLists> search(const FeatureMatrix& queries) const {
    const std::size_t length = shares_search ? std::min(round_up(k, 32), references.rows()) : k;
    const auto find = [&] {
      return NeighbourLists{length, nearest_rows(references, queries, measure, length)};
    };
    if (!shares_search) return std::make_shared<const NeighbourLists>(find());
    return cached(digest_of("neighbours", references.fingerprint(), queries.fingerprint(),
                            static_cast<int>(measure), length),
                  find);
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, references, labels, weights, class_count, k, measure, by_distance);
  }
};

class NearestNeighbours : public Classifier {
 public:
  explicit NearestNeighbours(const Parameters& parameters)
      : k_(parameters.count("n_neighbors")), by_distance_(parameters.is("weights", "distance")) {
    if (parameters.is("metric", "manhattan")) measure_ = Measure::manhattan;
    if (parameters.is("metric", "hamming")) measure_ = Measure::hamming;
  }

  [[nodiscard]] double cost(const Shape& shape) const override {
    return 2e-5 + shape.queries * (2e-11 * shape.cells() + 1e-10 * shape.rows);
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    if (view.size() < k_)
      throw std::domain_error(fmt::format("knn has {} training rows for n_neighbors = {}", view.size(), k_));
    // Ties in distance go to the earlier row, which would favour one class in a file sorted by class.
    Indices order = all_indices(view.size());
    Random(options.seed).shuffle(order);
    auto model = std::make_shared<NeighbourModel>();
    model->references = view.features().take_rows(order);
    model->labels = take(view.labels, order);
    model->weights = take(view.weights, order);
    model->class_count = view.class_count;
    model->k = k_;
    model->measure = measure_;
    model->by_distance = by_distance_;
    model->shares_search = options.has_siblings;
    return model;
  }

  std::size_t k_;
  bool by_distance_;
  Measure measure_ = Measure::squared_distance;
};

}  // namespace

Method knn_method() {
  return {
      .name = "knn",
      .kind = "classifier",
      .summary = "A vote of the nearest training rows. Ties in distance are broken at random, by the seed.",
      .citation = "Cover and Hart 1967, IEEE Trans. Inf. Theory 13:21",
      .capabilities = {.supervised = true, .probabilities = true},
      .parameters =
          {
              Parameter::integer("n_neighbors", 5, "How many rows vote.").at_least(1),
              Parameter::choice("metric", {"euclidean", "hamming", "manhattan"}, "The distance."),
              Parameter::choice("weights", {"uniform", "distance"},
                                "Equal votes, or votes by inverse distance."),
          },
      .make = construct<NearestNeighbours>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(NeighbourModel, "neighbours")
