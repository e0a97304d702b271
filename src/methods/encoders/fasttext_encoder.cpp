#include "methods/embedding/training.hpp"
#include "seqsweep/serialization.hpp"
#include "seqsweep/step.hpp"

namespace seqsweep {
namespace {

struct SentenceVectors : Transform {
  std::vector<std::size_t> levels;
  std::vector<std::shared_ptr<const Embedding>> embeddings;

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    std::vector<FeatureMatrix> blocks;
    for (const auto& embedding : embeddings) blocks.push_back(embedding->embed(records.sequences));
    return FeatureMatrix::concatenate(blocks);
  }

  ColumnNames describe(const ColumnNames& /*input*/, Findings& /*findings*/) const override {
    return [numbers = levels, dimension = embeddings.front()->dimension](std::size_t column) {
      return fmt::format("fasttext{}:{}", numbers[column / dimension], column % dimension + 1);
    };
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Transform>(archive, *this, levels, embeddings);
  }
};

class FastTextEncoder : public Step {
 public:
  explicit FastTextEncoder(Parameters parameters) : parameters_(std::move(parameters)) {}

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed seed) const override {
    auto transform = std::make_shared<SentenceVectors>();
    transform->levels = parameters_.counts("levels");
    std::vector<FeatureMatrix> blocks;
    for (const std::size_t level : transform->levels) {
      const auto fitted = fit_level(parameters_, level, view, seed);
      transform->embeddings.push_back(fitted->embedding);
      blocks.push_back(fitted->vectors.rows() > 0 ? fitted->vectors
                                                  : fitted->embedding->embed(view.records.sequences));
    }
    return {transform, view.with_features(FeatureMatrix::concatenate(blocks))};
  }

  double plan(const Dataset& data, Shape& shape) const override {
    double seconds = 0;
    shape.length = mean_length(data);
    shape.columns = 0;
    shape.cell_cost = 1;
    for (const std::size_t level : parameters_.counts("levels")) {
      seconds +=
          EmbeddingSettings(parameters_, level).cost(shape) * (parameters_.real_or("cross_fit", 2) - 1);
      shape.columns += parameters_.real("dim");
    }
    return seconds;
  }

 private:
  Parameters parameters_;
};

}  // namespace

Method fasttext_encoder_method() {
  return {
      .name = "fasttext",
      .kind = "encoder",
      .summary =
          "fastText's sentence vector at each level, side by side. Columns are named like `fasttext4:17`.",
      .citation = kFastTextCitation,
      .capabilities = {.supervised = true},
      .parameters = embedding_parameters(true),
      .make = construct<FastTextEncoder>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(SentenceVectors, "sentence_vectors")
