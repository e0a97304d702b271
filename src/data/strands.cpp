#include "data/strands.hpp"

#include <algorithm>
#include <array>

#include "data/other_strand.hpp"

namespace seqsweep {

Strands::Strands(const SequenceSet& sequences, IndexSpan records) {
  for (const std::uint32_t record : records) {
    const Bases forward = sequences[record];
    bases_.insert(bases_.end(), forward.begin(), forward.end());
    starts_.push_back(bases_.size());
    append_other_strand(forward, bases_);
    starts_.push_back(bases_.size());
  }

  constexpr std::size_t kMemory = 32;
  novelty_.resize(bases_.size());
  std::array<std::size_t, 256> last_seen{};
  std::size_t clock = 0;
  for (std::size_t strand = 0; strand < size(); ++strand) {
    clock += kMemory;
    std::uint8_t word = 0;
    std::size_t clean = 0;
    for (std::size_t place = starts_[strand]; place < starts_[strand + 1]; ++place, ++clock) {
      word = static_cast<std::uint8_t>(word << 2 | (bases_[place] & 3));
      clean = is_ambiguous(bases_[place]) ? 0 : clean + 1;
      if (clean < 4) continue;
      novelty_[place] = clock - last_seen[word] > kMemory ? 1 : 0;
      last_seen[word] = clock;
    }
  }
}

}  // namespace seqsweep
