#include "methods/embedding/tokenizer.hpp"

#include <algorithm>

#include "seqsweep/random.hpp"

namespace seqsweep {
namespace {

// Starts that keep the kinds of token apart, and letters that no base has.
constexpr std::uint64_t kWord = 1;
constexpr std::uint64_t kSubword = 2;
constexpr std::uint64_t kEndOfRecord = 0x5e9d'e9d0'5e9d'e9d0;
constexpr std::uint64_t kWordStart = 100;
constexpr std::uint64_t kWordEnd = 101;

std::uint64_t extended(std::uint64_t key, std::uint64_t next) {
  return Random(Seed{key * 257 + next}).bits();
}

}  // namespace

std::uint64_t Tokenizer::key_of(Bases word) {
  return std::accumulate(word.begin(), word.end(), kWord, extended);
}

void Tokenizer::add_subwords(Bases word, TokenKeys& keys) const {
  const std::size_t letters = word.size() + 2;
  for (std::size_t start = 0; longest_subword > 0 && start < letters; ++start) {
    std::uint64_t key = kSubword;
    for (std::size_t at = start; at < std::min(letters, start + longest_subword); ++at) {
      const bool is_mark = at == 0 || at == letters - 1;
      key = extended(key, !is_mark ? word[at - 1] : at == 0 ? kWordStart : kWordEnd);
      if (at + 1 - start >= shortest_subword && (at > start || !is_mark)) keys.push_back(key);
    }
  }
}

void Tokenizer::read_word(Bases word, TokenKeys& keys) const {
  keys.assign(1, key_of(word));
  add_subwords(word, keys);
}

void Tokenizer::read_sentence(Bases bases, TokenKeys& keys) const {
  const std::size_t words = word_count(bases);
  keys.clear();
  for (std::size_t i = 0; i < words; ++i) keys.push_back(key_of(word(bases, i)));
  keys.push_back(kEndOfRecord);
  for (std::size_t gram = 2, shorter = 0; gram <= std::min(longest_gram, words + 1); ++gram) {
    const std::size_t first = keys.size();
    for (std::size_t i = 0; i + gram <= words + 1; ++i)
      keys.push_back(extended(keys[shorter + i], keys[i + gram - 1]));
    shorter = first;
  }
  for (std::size_t i = 0; i < words; ++i) add_subwords(word(bases, i), keys);
}

std::uint32_t Vocabulary::add(std::uint64_t key) {
  std::uint32_t& slot = slots_[slot_of(key)];
  if (slot != kUnknown) return slot;
  const auto added = static_cast<std::uint32_t>(keys_.size());
  slot = added;
  keys_.push_back(key);
  if (3 * keys_.size() > slots_.size()) {
    slots_.assign(2 * slots_.size(), kUnknown);
    for (std::uint32_t token = 0; token < keys_.size(); ++token) slots_[slot_of(keys_[token])] = token;
  }
  return added;
}

}  // namespace seqsweep
