#include "methods/embedding/training.hpp"

#include <algorithm>
#include <cmath>

#include "methods/embedding/descent.hpp"
#include "numeric/products.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/checkpoint.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {
namespace {

class LevelTrainer {
 public:
  LevelTrainer(const EmbeddingSettings& settings, const TrainingView& view, Seed seed, const Digest& identity)
      : identity_(identity),
        settings_(settings),
        view_(view),
        seed_(seed),
        embedding_(std::make_shared<Embedding>(settings.tokenizer, Vocabulary(), seed.child("start").value,
                                               settings.dimension, settings.trained_width(view.class_count),
                                               Aligned<float>())),
        bags_(*embedding_) {}

  FittedLevel fit_labels() {
    add_sentences();
    EmbeddingDescent descent = learn_labels(all_indices(view_.size()), seed_.child("descent"));
    embedding_->learnt = std::move(descent.learnt);
    return {embedding_, std::move(descent.output), {}};
  }

  /// Vectors are linear in what is learnt, so the models' mean is one table.
  FittedLevel cross_fit_labels(std::size_t folds) {
    add_sentences();
    Aligned<float>& mean = embedding_->learnt;
    mean.resize(embedding_->vocabulary.size() * embedding_->width);
    FeatureData vectors(Storage::reals, view_.size(), settings_.dimension);
    std::vector<float> hidden;
    std::size_t fold = 0;
    for (const Split& split : fold_splits(view_, folds, seed_.child("folds"))) {
      const EmbeddingDescent descent = learn_labels(split.kept, seed_.child("descent", fold++));
      for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += descent.learnt[i] / static_cast<float>(folds);
      for (const std::size_t row : split.held_out) {
        hidden.assign(embedding_->width, 0);
        descent.add_learnt(row, hidden.data());
        settings_.tokenizer.read_sentence(view_.records.sequences[row], keys_);
        embedding_->write_vector(keys_, hidden.data(), &vectors.reals[row * vectors.stride]);
      }
    }
    return {embedding_, {}, FeatureMatrix(std::move(vectors))};
  }

  FittedLevel fit_contexts() {
    std::vector<double> counts;
    const std::vector<Indices> sentences = add_words(counts);
    const double total = std::reduce(counts.begin(), counts.end());
    std::vector<double> chances(counts.size());
    std::ranges::transform(counts, chances.begin(), [&](double count) {
      const double rarity = settings_.sampling_threshold * total / count;
      return std::sqrt(rarity) + rarity;
    });
    EmbeddingDescent descent(bags_, settings_, counts, seed_.child("descent"));
    Indices kept;
    for_each_example(all_indices(view_.size()), descent, [&](std::size_t row, double progress) {
      kept.clear();
      std::ranges::copy_if(sentences[row], std::back_inserter(kept),
                           [&](std::size_t word) { return descent.random.uniform() < chances[word]; });
      learn_contexts(kept, progress, descent);
    });
    embedding_->learnt = std::move(descent.learnt);
    return {embedding_, {}, {}};
  }

 private:
  void add_sentences() {
    for (std::size_t row = 0; row < view_.size(); ++row) {
      settings_.tokenizer.read_sentence(view_.records.sequences[row], keys_);
      bags_.add(keys_);
    }
  }

  /// Makes a bag of each distinct word, and returns each record as the numbers of its words.
  std::vector<Indices> add_words(std::vector<double>& counts) {
    const Tokenizer& tokenizer = settings_.tokenizer;
    Vocabulary words;
    std::vector<Indices> sentences(view_.size());
    for (std::size_t row = 0; row < view_.size(); ++row) {
      const Bases bases = view_.records.sequences[row];
      for (std::size_t i = 0; i < tokenizer.word_count(bases); ++i) {
        const std::uint32_t word =
            sentences[row].emplace_back(words.add(Tokenizer::key_of(tokenizer.word(bases, i))));
        if (word == counts.size()) {
          counts.push_back(0);
          tokenizer.read_word(tokenizer.word(bases, i), keys_);
          bags_.add(keys_);
        }
        ++counts[word];
      }
    }
    return sentences;
  }

  /// Calls `learn(row, progress)` for all epochs, each in a new order.
  void for_each_example(Indices rows, EmbeddingDescent& descent, auto learn) const {
    const auto steps = static_cast<double>(settings_.epochs * rows.size());
    std::size_t epoch = 0;
    Checkpoint checkpoint(identity_.with(rows));
    checkpoint.restore(epoch, rows, descent.learnt, descent.output, descent.random);
    while (epoch < settings_.epochs) {
      descent.random.shuffle(rows);
      auto done = static_cast<double>(epoch++ * rows.size());
      for (const std::uint32_t row : rows) learn(row, done++ / steps);
      descent.check();
      checkpoint.save_when_due(epoch, rows, descent.learnt, descent.output, descent.random);
      if (checkpoint.is_cut_short(epoch, settings_.epochs)) break;
    }
  }

  [[nodiscard]] EmbeddingDescent learn_labels(const Indices& rows, Seed seed) const {
    std::vector<double> counts(view_.class_count);
    for (const std::size_t row : rows) ++counts[view_.labels[row]];
    const auto scale =
        static_cast<float>(static_cast<double>(rows.size()) / total_of(take(view_.weights, rows)));
    EmbeddingDescent descent(bags_, settings_, counts, seed);
    for_each_example(rows, descent, [&](std::uint32_t row, double progress) {
      descent.step({&row, 1}, view_.labels[row], progress, scale * view_.weights[row]);
    });
    return descent;
  }

  void learn_contexts(const Indices& words, double progress, EmbeddingDescent& descent) {
    for (std::size_t centre = 0; centre < words.size(); ++centre) {
      const std::size_t reach = 1 + descent.random.below(settings_.window);
      context_.clear();
      for (std::size_t i = centre - std::min(centre, reach); i < std::min(words.size(), centre + reach + 1);
           ++i) {
        if (i != centre) context_.push_back(words[i]);
      }
      if (settings_.model == EmbeddingSettings::Model::skipgram) {
        for (const std::uint32_t neighbour : context_) descent.step({&words[centre], 1}, neighbour, progress);
      } else if (!context_.empty()) {
        descent.step(context_, words[centre], progress);
      }
    }
  }

  Digest identity_;
  const EmbeddingSettings& settings_;
  const TrainingView& view_;
  Seed seed_;
  std::shared_ptr<Embedding> embedding_;
  Bags bags_;
  TokenKeys keys_;
  Indices context_;
};

}  // namespace

std::shared_ptr<const FittedLevel> fit_level(const Parameters& parameters, std::size_t level,
                                             const TrainingView& view, Seed seed) {
  const Digest key = digest_of("fasttext", parameters.table().without("levels").to_toml(), level,
                               view.fingerprint(), seed.value);
  return cached(key, [&] {
    const EmbeddingSettings settings(parameters, level);
    LevelTrainer trainer(settings, view, seed.child("level", level), key);
    if (settings.model != EmbeddingSettings::Model::supervised) return trainer.fit_contexts();
    const auto folds = static_cast<std::size_t>(parameters.real_or("cross_fit", 0));
    return folds > 0 ? trainer.cross_fit_labels(folds) : trainer.fit_labels();
  });
}

}  // namespace seqsweep
