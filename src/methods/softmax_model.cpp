#include "methods/softmax_model.hpp"

#include <algorithm>

#include "methods/scores.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct SoftmaxModel : Model {
  std::vector<LinearFunction> logits;

  [[nodiscard]] Scores score(const Records& records) const override {
    Scores scores = evaluate_all(logits, records.features);
    softmax_rows(scores);
    return scores;
  }

  [[nodiscard]] std::optional<LinearForm> linear_form() const override {
    return LinearForm{as_terms(logits), [](Scores values) {
                        softmax_rows(values);
                        return Prediction::from(std::move(values));
                      }};
  }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Model>(archive, *this, logits); }
};

}  // namespace

ModelPointer softmax_model(std::vector<LinearFunction> logits) {
  // Only differences between classes matter, and they lose less to single precision.
  for (auto function = logits.rbegin(); function != logits.rend(); ++function) {
    std::ranges::transform(*function, logits.front(), function->begin(), std::minus());
  }
  auto model = std::make_shared<SoftmaxModel>();
  model->logits = std::move(logits);
  return model;
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(SoftmaxModel, "softmax")
