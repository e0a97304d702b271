#include "methods/embedding/embedding.hpp"

#include <algorithm>
#include <cmath>

#include "numeric/simd/noise_kernels.hpp"
#include "numeric/simd/row_kernels.hpp"

namespace seqsweep {

// fastText starts each value uniformly within 1 / dimension of zero.
void Embedding::write_start(const TokenKeys& keys, std::size_t count, double scale, float* start) const {
  TokenKeys seeded = keys;
  for (std::uint64_t& key : seeded) key ^= seed;
  noise_kernels().sum_vectors(
      seeded, static_cast<float>(scale / static_cast<double>(dimension * keys.size())), padded(count), start);
  std::fill(start + count, start + padded(count), 0.0F);
}

void Embedding::write_trained_start(const TokenKeys& keys, float* hidden) const {
  write_start(keys, width, std::sqrt(static_cast<double>(dimension) / static_cast<double>(width)), hidden);
}

void Embedding::add_learnt(const TokenKeys& keys, float* hidden) const {
  Indices known(keys.size());
  std::ranges::transform(keys, known.begin(), [&](std::uint64_t key) { return vocabulary.find(key); });
  std::erase(known, Vocabulary::kUnknown);
  const std::vector<float> shares(known.size(), 1 / static_cast<float>(keys.size()));
  row_kernels().gather(learnt.data(), {known, width, width}, shares.data(), hidden);
}

void Embedding::write_vector(const TokenKeys& keys, const float* learnt_mean, float* vector) const {
  write_start(keys, dimension, 1, vector);
  for (std::size_t direction = 0; direction < width; ++direction) {
    const std::size_t columns = (dimension - direction + width - 1) / width;
    const float share = learnt_mean[direction] / std::sqrt(static_cast<float>(columns));
    for (std::size_t column = direction; column < dimension; column += width) vector[column] += share;
  }
}

FeatureMatrix Embedding::embed(const Sequences& sequences) const {
  FeatureData vectors(Storage::reals, sequences.size(), dimension);
  TokenKeys keys;
  std::vector<float> hidden;
  const auto write_mean = [&](float* vector) {
    hidden.assign(width, 0);
    add_learnt(keys, hidden.data());
    write_vector(keys, hidden.data(), vector);
  };
  Vocabulary words;
  std::vector<float> word_vectors;
  Indices sentence;
  for (std::size_t row = 0; row < sequences.size(); ++row) {
    const Bases bases = sequences[row];
    float* vector = &vectors.reals[row * vectors.stride];
    if (tokenizer.is_sentence) {
      tokenizer.read_sentence(bases, keys);
      write_mean(vector);
      continue;
    }
    sentence.resize(tokenizer.word_count(bases));
    for (std::size_t i = 0; i < sentence.size(); ++i) {
      sentence[i] = words.add(Tokenizer::key_of(tokenizer.word(bases, i)));
      if (word_vectors.size() == words.size() * vectors.stride) continue;
      word_vectors.resize(words.size() * vectors.stride);
      const std::span<float> fresh = std::span(word_vectors).last(vectors.stride);
      tokenizer.read_word(tokenizer.word(bases, i), keys);
      write_mean(fresh.data());
      const float norm = std::sqrt(std::transform_reduce(fresh.begin(), fresh.end(), fresh.begin(), 0.0F));
      for (float& value : fresh) value /= std::max(norm, 1e-30F);
    }
    const std::vector<float> shares(sentence.size(),
                                    1 / static_cast<float>(std::max<std::size_t>(sentence.size(), 1)));
    row_kernels().gather(word_vectors.data(), {sentence, vectors.stride, vectors.stride}, shares.data(),
                         vector);
  }
  return FeatureMatrix(std::move(vectors));
}

}  // namespace seqsweep
