#include "experiment/permutation.hpp"

#include <algorithm>
#include <map>

#include "data/groups.hpp"

namespace seqsweep {

Indices shuffled_labels(const Dataset& data, const Indices& groups, Seed seed) {
  const std::vector<Indices> members = rows_by_group(groups);
  std::map<std::pair<std::size_t, std::size_t>, std::vector<IndexSpan>> alike;
  for (const Indices& rows : members)
    alike[{rows.size(), std::ranges::lower_bound(rows, data.training_count) - rows.begin()}].emplace_back(
        rows);
  Random random(seed);
  Indices labels(data.size());
  for (const auto& [shape, takers] : alike) {
    std::vector<IndexSpan> givers = takers;
    random.shuffle(givers);
    for (std::size_t group = 0; group < takers.size(); ++group) {
      for (std::size_t i = 0; i < shape.first; ++i) labels[takers[group][i]] = data.labels[givers[group][i]];
    }
  }
  return labels;
}

}  // namespace seqsweep
