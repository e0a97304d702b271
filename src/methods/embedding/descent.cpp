#include "methods/embedding/descent.hpp"

#include <algorithm>

#include "numeric/simd/row_kernels.hpp"

namespace seqsweep {

void Bags::add(const TokenKeys& keys) {
  const auto size = static_cast<float>(keys.size());
  for (const std::uint64_t key : keys) {
    const std::uint32_t token = embedding_.vocabulary.add(key);
    if (token == last_places_.size()) last_places_.push_back(0);
    if (last_places_[token] <= starts_.back()) {
      tokens_.push_back(token);
      shares_.push_back(0);
      last_places_[token] = tokens_.size();
    }
    ++shares_[last_places_[token] - 1];
  }
  for (float& share : std::span(shares_).subspan(starts_.back())) share /= size;
  starts_.push_back(tokens_.size());
  sizes_.push_back(size);
  start_vectors_.resize(sizes_.size() * padded(embedding_.width));
  embedding_.write_trained_start(keys, &start_vectors_[(sizes_.size() - 1) * padded(embedding_.width)]);
}

EmbeddingDescent::EmbeddingDescent(const Bags& bags, const EmbeddingSettings& settings,
                                   std::span<const double> counts, Seed seed)
    : learnt(bags.embedding_.vocabulary.size() * bags.embedding_.width),
      output(settings, counts, bags.embedding_.width),
      random(seed),
      bags_(bags),
      width_(bags.embedding_.width),
      rate_(settings.rate),
      shares_change_(settings.model == EmbeddingSettings::Model::supervised),
      hidden_(width_),

      change_(width_) {}

IndexSpan EmbeddingDescent::tokens_of(std::size_t bag) const {
  return IndexSpan(bags_.tokens_).subspan(bags_.starts_[bag], bags_.starts_[bag + 1] - bags_.starts_[bag]);
}

void EmbeddingDescent::add_learnt(std::size_t bag, float* hidden) const {
  row_kernels().gather(learnt.data(), {tokens_of(bag), width_, width_}, &bags_.shares_[bags_.starts_[bag]],
                       hidden);
}

// The words of a CBOW context have one length, so their bags have one size and count equally.
void EmbeddingDescent::step(IndexSpan inputs, std::uint32_t target, double progress, float weight) {
  const RowKernels& kernels = row_kernels();
  std::copy_n(&bags_.start_vectors_[inputs.front() * padded(width_)], width_, hidden_.begin());
  for (const std::uint32_t bag : inputs) add_learnt(bag, hidden_.data());
  if (inputs.size() > 1) {
    ones_.assign(inputs.size(), 1);
    kernels.gather(bags_.start_vectors_.data(), {inputs.subspan(1), padded(width_), width_}, ones_.data(),
                   hidden_.data());
    for (float& value : hidden_) value /= static_cast<float>(inputs.size());
  }
  std::ranges::fill(change_, 0.0F);
  output.learn(hidden_.data(), target, static_cast<float>(rate_ * (1 - progress)) * weight, random,
               change_.data());
  if (!shares_change_) {
    for (float& value : change_) value *= bags_.sizes_[inputs.front()];
  }
  for (const std::uint32_t bag : inputs)
    kernels.scatter(learnt.data(), {tokens_of(bag), width_, width_}, &bags_.shares_[bags_.starts_[bag]],
                    change_.data());
}

void EmbeddingDescent::check() const {
  if (!output.is_finite()) throw std::overflow_error("fasttext diverged; lower lr");
}

}  // namespace seqsweep
