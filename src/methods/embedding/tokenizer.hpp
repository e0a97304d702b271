#pragma once

#include "seqsweep/sequences.hpp"

namespace seqsweep {

/// A token is a word, a word n-gram or a subword, known by a hash of 64 bits. fastText folds them into two
/// million buckets; here each has a vector of its own.
using TokenKeys = std::vector<std::uint64_t>;

/// Reads a sequence as fastText reads a line. An ambiguous base is a letter like any other.
struct Tokenizer {
  std::size_t word_length = 1;
  std::size_t stride = 1;
  std::size_t longest_gram = 1;
  std::size_t shortest_subword = 0;
  std::size_t longest_subword = 0;
  bool is_sentence = true;  ///< Supervised: a record is one bag of tokens, with a word for its end.

  [[nodiscard]] std::size_t word_count(Bases bases) const {
    return bases.size() < word_length ? 0 : (bases.size() - word_length) / stride + 1;
  }
  [[nodiscard]] Bases word(Bases bases, std::size_t index) const {
    return bases.subspan(index * stride, word_length);
  }

  static std::uint64_t key_of(Bases word);

  /// Sets `keys` to those of a word and its subwords.
  void read_word(Bases word, TokenKeys& keys) const;

  /// Sets `keys` to all tokens of a record, with repeats.
  void read_sentence(Bases bases, TokenKeys& keys) const;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, word_length, stride, longest_gram, shortest_subword, longest_subword,
                     is_sentence);
  }

 private:
  void add_subwords(Bases word, TokenKeys& keys) const;
};

/// Numbers keys in the order in which they first come.
class Vocabulary {
 public:
  static constexpr std::uint32_t kUnknown = -1;

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] std::size_t bytes() const { return 8 * keys_.size() + 4 * slots_.size(); }

  [[nodiscard]] std::uint32_t find(std::uint64_t key) const { return slots_[slot_of(key)]; }
  std::uint32_t add(std::uint64_t key);

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, keys_, slots_); }

 private:
  // Keys are hashes already, and open addressing is several times as fast here as std::unordered_map.
  [[nodiscard]] std::size_t slot_of(std::uint64_t key) const {
    std::size_t slot = key & (slots_.size() - 1);
    while (slots_[slot] != kUnknown && keys_[slots_[slot]] != key) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  TokenKeys keys_;
  Indices slots_ = Indices(16, kUnknown);
};

}  // namespace seqsweep
