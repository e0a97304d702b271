#include "methods/embedding/training.hpp"
#include "methods/scores.hpp"
#include "seqsweep/classifier.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct FastTextModel : Model {
  std::size_t classes = 0;
  std::vector<std::shared_ptr<const Embedding>> embeddings;
  std::vector<OutputLayer> outputs;

  [[nodiscard]] Scores score(const Records& records) const override {
    Scores scores(records.size(), classes);
    TokenKeys keys;
    std::vector<double> probabilities(classes);
    for (std::size_t level = 0; level < embeddings.size(); ++level) {
      const Embedding& embedding = *embeddings[level];
      std::vector<float> hidden(padded(embedding.width));
      for (std::size_t row = 0; row < records.size(); ++row) {
        embedding.tokenizer.read_sentence(records.sequences[row], keys);
        embedding.write_trained_start(keys, hidden.data());
        embedding.add_learnt(keys, hidden.data());
        outputs[level].probabilities(hidden.data(), probabilities);
        std::ranges::transform(scores[row], probabilities, scores[row].begin(), std::plus());
      }
    }
    normalize_rows(scores);
    return scores;
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Model>(archive, *this, classes, embeddings, outputs);
  }
};

class FastText : public Classifier {
 public:
  explicit FastText(Parameters parameters) : parameters_(std::move(parameters)) {}

  [[nodiscard]] double cost(const Shape& shape) const override {
    double seconds = 0;
    for (const std::size_t level : parameters_.counts("levels"))
      seconds += EmbeddingSettings(parameters_, level).cost(shape);
    return seconds;
  }

 private:
  [[nodiscard]] ModelPointer fit_model(const TrainingView& view, const FitOptions& options) const override {
    auto model = std::make_shared<FastTextModel>();
    model->classes = view.class_count;
    for (const std::size_t level : parameters_.counts("levels")) {
      const auto fitted = fit_level(parameters_, level, view, options.seed);
      model->embeddings.push_back(fitted->embedding);
      model->outputs.push_back(fitted->output);
    }
    return model;
  }

  Parameters parameters_;
};

}  // namespace

Method fasttext_method() {
  return {
      .name = "fasttext",
      .kind = "classifier",
      .summary = "fastText's supervised classifier. With several levels, the mean of their probabilities.",
      .citation = kFastTextCitation,
      .capabilities = {.supervised = true, .probabilities = true, .reads_sequences = true},
      .parameters = embedding_parameters(false),
      .make = construct<FastText>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(FastTextModel, "fasttext")
