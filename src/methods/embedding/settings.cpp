#include "methods/embedding/settings.hpp"

#include "base/memory.hpp"
#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {
namespace {

/// In the order of their enumerators.
const std::vector<std::string> kModels{"supervised", "skipgram", "cbow"};
const std::vector<std::string> kLosses{"softmax", "ns", "hs"};

std::size_t count_or(const Parameters& parameters, std::string_view key, double otherwise) {
  return static_cast<std::size_t>(parameters.real_or(key, otherwise));
}

}  // namespace

EmbeddingSettings::EmbeddingSettings(const Parameters& parameters, std::size_t level)
    : model(parameters.has("model") ? parameters.one_of<Model>("model", kModels) : Model::supervised),
      tokenizer{parameters.count("k"), parameters.count("stride"), level, parameters.count("minn"),
                parameters.count("maxn")},
      loss(parameters.one_of<EmbeddingLoss>("loss", kLosses)),
      dimension(parameters.count("dim")),
      rank(parameters.is("rank", "auto") ? 0 : count_or(parameters, "rank", parameters.real("dim"))),
      epochs(count_or(parameters, "epoch", model == Model::supervised ? 100 : 5)),
      rate(parameters.real_or("lr", model == Model::supervised ? 0.1 : 0.05)),
      negatives(parameters.count("neg")),
      window(count_or(parameters, "ws", 0)),
      sampling_threshold(parameters.real_or("t", 0)) {
  if (parameters.is("loss", "auto"))
    loss = model == Model::supervised ? EmbeddingLoss::softmax : EmbeddingLoss::negative_sampling;
  if (tokenizer.longest_subword > 0 && tokenizer.longest_subword < tokenizer.shortest_subword)
    throw parameters.at("maxn").error("'maxn' of fasttext must be 0, or at least 'minn'.");
  if (model == Model::supervised) return;
  tokenizer.word_length += (level - 1) * tokenizer.stride;
  tokenizer.longest_gram = 1;
  tokenizer.is_sentence = false;
}

std::size_t EmbeddingSettings::trained_width(std::size_t classes) const {
  // The start has to reach each class's direction well, which takes some to spare.
  return std::min(dimension, rank > 0 ? rank : round_up(2 * classes, 8));
}

double EmbeddingSettings::cost(const Shape& shape) const {
  if (shape.length == 0) throw InputError("'fasttext' needs sequences, and this is a table of numbers.");
  const double words = shape.length / static_cast<double>(tokenizer.stride);
  const double subwords =
      tokenizer.longest_subword == 0
          ? 0
          : static_cast<double>((tokenizer.longest_subword + 1 - tokenizer.shortest_subword) *
                                tokenizer.word_length);
  double distinct = words * subwords;
  double vocabulary = 0;
  for (std::size_t gram = 0; gram < tokenizer.longest_gram; ++gram) {
    const double possible =
        std::pow(4.0, static_cast<double>(tokenizer.word_length + gram * tokenizer.stride));
    distinct += std::min(words, possible);
    vocabulary += std::min(words * shape.rows, possible);
  }
  const auto width = static_cast<double>(trained_width(static_cast<std::size_t>(shape.classes)));
  require_memory(16 * distinct * shape.rows + (40 + 12 * width) * vocabulary, "'fasttext'");
  const double rounds = static_cast<double>(epochs) * shape.rows;
  if (model == Model::supervised) return rounds * (1e-7 + 1.5e-10 * distinct * width);
  const double outputs = loss == EmbeddingLoss::softmax ? vocabulary : static_cast<double>(negatives + 1);
  const double kept =
      std::min(1.0, std::sqrt(sampling_threshold * vocabulary) + sampling_threshold * vocabulary);
  const double updates = words * kept * (model == Model::skipgram ? static_cast<double>(window + 1) : 1);
  return rounds * updates * (1e-7 + 4e-10 * width * (outputs + subwords));
}

std::vector<Parameter> embedding_parameters(bool is_encoder) {
  const auto automatic = [&](const std::string& supervised, const std::string& others) {
    return fmt::format("`auto` is {}{}.", supervised,
                       is_encoder ? fmt::format(", but {} for the other models", others) : "");
  };
  std::vector<Parameter> parameters{
      Parameter::integer("levels", 4, "A model is trained for each. Level n has the word n-grams up to n.")
          .between(1, 32)
          .list(),
      Parameter::integer("k", 1, "Bases in a word.").between(1, 32),
      Parameter::integer("stride", 1, "Bases from the start of one word to that of the next.").between(1, 32),
      Parameter::integer("minn", 3, "The shortest subword. The marks at a word's two ends count as letters.")
          .between(1, 32),
      Parameter::integer("maxn", 0, "The longest subword, or 0 for none.").between(0, 32),
      Parameter::integer("dim", 100, "The length of a vector.").between(1, 10'000),
      Parameter::integer("epoch", "auto", automatic("100", "5")).at_least(1).or_words({"auto"}),
      Parameter::real("lr", "auto", "It falls linearly to zero. " + automatic("0.1", "0.05"))
          .above(0)
          .or_words({"auto"}),
      Parameter::choice(
          "loss", {"auto", "softmax", "ns", "hs"},
          "`ns` is negative sampling, and `hs` hierarchical softmax. " + automatic("`softmax`", "`ns`")),
      Parameter::integer("neg", 5, "Negative samples a step, under `ns`.").between(1, 1000),
      Parameter::integer(
          "rank", "auto",
          "Labels move the vectors in as many directions as there are classes, so only this many "
          "directions are trained. `auto` is twice the classes, rounded up to a multiple of 8. "
          "`all` is fastText's own arithmetic, and much slower.")
          .at_least(1)
          .or_words({"auto", "all"}),
  };
  if (!is_encoder) return parameters;
  parameters.back().only_when("model", {"supervised"});
  parameters.insert(
      parameters.begin(),
      Parameter::choice("model", kModels,
                        "`skipgram` and `cbow` use no labels. Their words at level n are the n-grams."));
  parameters.insert(
      parameters.end(),
      {Parameter::integer(
           "cross_fit", 5,
           "Each training row is embedded by a model of the other folds, and other rows by the "
           "models' mean, since high levels memorise their rows. `fit_on = \"all\"` sets it to `none`.")
           .between(2, 100)
           .or_words({"none"})
           .only_when("model", {"supervised"}),
       Parameter::integer("ws", 5, "The farthest word that counts as context.")
           .between(1, 1000)
           .only_when("model", {"skipgram", "cbow"}),
       Parameter::real("t", 1e-4, "Words that are more frequent than this are often skipped.")
           .above(0)
           .only_when("model", {"skipgram", "cbow"})});
  return parameters;
}

}  // namespace seqsweep
