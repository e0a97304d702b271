#include "seqsweep/sequences.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/other_strand.hpp"
#include "seqsweep/cache.hpp"

namespace seqsweep {

void SequenceSet::end_record(std::string id) {
  starts.push_back(bases.size());
  ids.push_back(std::move(id));
}

std::string SequenceSet::describe(std::size_t record) const {
  return fmt::format("record {} ('{}')", records_before + record + 1, ids[record]);
}

Sequences::Sequences(SequenceSet set) : rows_(all_indices(set.size())) {
  set.fingerprint = digest_of(set.bases, set.starts);
  set_ = std::make_shared<const SequenceSet>(std::move(set));
}

Sequences Sequences::with_other_strand() const {
  // Tables are joined by id, so the ids count here too.
  Digest key = digest_of("both strands", set_->fingerprint, set_->records_before);
  for (const std::string& id : set_->ids) key = key.with(id);
  const auto doubled = cached(key, [&] {
    SequenceSet both = *set_;
    for (std::size_t record = 0; record < set_->size(); ++record) {
      append_other_strand((*set_)[record], both.bases);
      both.end_record(set_->ids[record]);
    }
    both.fingerprint = digest_of(both.bases, both.starts);
    return both;
  });
  Indices rows = rows_;
  for (const std::uint32_t row : rows_) rows.push_back(static_cast<std::uint32_t>(row + set_->size()));
  return {doubled, std::move(rows)};
}

std::string spell_word(std::uint64_t code, std::size_t length) {
  std::string word(length, ' ');
  for (std::size_t i = length; i-- > 0; code /= 4) word[i] = kBaseLetters[code % 4];
  return word;
}

}  // namespace seqsweep
