#include "analysis/contenders.hpp"

#include "base/text.hpp"

namespace seqsweep {

bool Contender::is_named(const std::string& pattern) const {
  return matches_glob(pattern, name) || matches_glob(pattern, short_name);
}

bool Contender::is_optimistic() const {
  return std::ranges::any_of(variants, [](const auto& variant) { return variant.second->is_optimistic(); });
}

std::vector<Contender> contenders_in(const Family& family, const std::string& key) {
  std::vector<Contender> contenders;
  for (const ScoredTrial* trial : family) {
    if (key.empty()) {
      contenders.push_back({trial->name, trial->pipeline->name, {{"", trial}}});
      continue;
    }
    std::vector<Setting> others = trial->pipeline->factors;
    if (std::erase_if(others, [&](const Setting& factor) { return factor.key == key; }) == 0) continue;
    const std::string value = trial->value_of(key);
    auto level = std::ranges::find(contenders, value, &Contender::short_name);
    if (level == contenders.end())
      level = contenders.insert(level, {settings_label({{key, value}}), value, {}});
    level->variants[trial->table_name() +
                    (others.empty() ? "" : fmt::format("[{}]", settings_label(others)))] = trial;
  }
  return contenders;
}

Pairing pair_up(const Contender& a, const Contender& b) {
  Pairing pairing;
  for (const auto& [rest, trial] : a.variants) {
    if (const auto match = b.variants.find(rest); match != b.variants.end())
      pairing.emplace_back(trial, match->second);
  }
  return pairing;
}

void require_same_splits(const ScoredTrial& a, const ScoredTrial& b) {
  if (a.has_splits_of(b)) return;
  throw InputError(
      "'{}' and '{}' cannot be paired: their stores differ in the data or the splits of '{}'. Run both with "
      "the same data, seed and evaluation.",
      a.name, b.name, a.data->name);
}

}  // namespace seqsweep
