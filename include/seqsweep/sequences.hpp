#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "seqsweep/digest.hpp"
#include "seqsweep/indices.hpp"

namespace seqsweep {

/// A base is its place in this list: A, C, G and T are 0 to 3, and the ambiguous IUPAC letters follow.
inline constexpr std::string_view kBaseLetters = "ACGTRYKMBVDHSWN";

using Bases = std::span<const std::uint8_t>;

constexpr bool is_ambiguous(std::uint8_t base) {
  return base > 3;
}

constexpr std::uint8_t complement(std::uint8_t base) {
  if (base < 4) return 3 - base;
  return base < 12 ? base ^ 1 : base;
}

/// The sequences of a data set, end to end.
struct SequenceSet {
  std::vector<std::uint8_t> bases;
  std::vector<std::size_t> starts{0};
  std::vector<std::string> ids;
  Digest fingerprint;              ///< Of the bases. Set by Sequences.
  std::size_t records_before = 0;  ///< In the stream that this is a batch of.

  [[nodiscard]] std::size_t size() const { return ids.size(); }
  [[nodiscard]] std::size_t bytes() const { return bases.size() + size() * sizeof(std::string); }
  Bases operator[](std::size_t record) const {
    return Bases(bases).subspan(starts[record], starts[record + 1] - starts[record]);
  }

  /// Makes a record of the bases appended since the last one.
  void end_record(std::string id);

  /// Such as "record 12 ('chr1:500')", for messages.
  [[nodiscard]] std::string describe(std::size_t record) const;

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_fields(archive, bases, starts, ids, fingerprint, records_before);
  }
};

/// Some records of a shared set, so that what is computed record by record serves every fold.
class Sequences {
 public:
  Sequences() : Sequences(SequenceSet()) {}
  explicit Sequences(SequenceSet set);

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  Bases operator[](std::size_t row) const { return (*set_)[rows_[row]]; }
  [[nodiscard]] const SequenceSet& set() const { return *set_; }
  [[nodiscard]] const Indices& rows() const { return rows_; }

  [[nodiscard]] Sequences take_rows(IndexSpan rows) const { return {set_, take(rows_, rows)}; }

  /// These records, followed by their reverse complements.
  [[nodiscard]] Sequences with_other_strand() const;

  void serialize(auto& archive, unsigned /*version*/) { serialize_fields(archive, set_, rows_); }

 private:
  Sequences(std::shared_ptr<const SequenceSet> set, Indices rows)
      : set_(std::move(set)), rows_(std::move(rows)) {}

  std::shared_ptr<const SequenceSet> set_;
  Indices rows_;
};

/// The word whose letters are the base-4 digits of `code`.
std::string spell_word(std::uint64_t code, std::size_t length);

}  // namespace seqsweep
