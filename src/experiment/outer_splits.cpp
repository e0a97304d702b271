#include "experiment/outer_splits.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "data/groups.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {
namespace {

constexpr std::string_view kGroupAdvice =
    " `seqsweep audit JOB --records` lists the groups. If records are alike only by an adapter or a primer, "
    "trim it or set group = \"identical\".";

void require_class_sizes(const Dataset& data, const Indices& groups, std::size_t needed,
                         std::string_view purpose) {
  std::vector<Indices> groups_of(data.class_names.size());
  for (std::size_t row = 0; row < data.training_count; ++row)
    groups_of[data.labels[row]].push_back(groups[row]);
  for (std::size_t label = 0; label < groups_of.size(); ++label) {
    Indices& members = groups_of[label];
    const std::size_t records = members.size();
    std::ranges::sort(members);
    const std::size_t distinct = records - std::ranges::unique(members).size();
    if (distinct >= needed) continue;
    throw InputError(
        "class '{}' has {} training record{}{}, too few for {}. Add records, {}or leave the class out.{}",
        data.class_names[label], records, records == 1 ? "" : "s",
        distinct < records ? fmt::format(" in {} group(s) that must stay together", distinct) : "", purpose,
        needed > 2 ? "use fewer folds, " : "", records >= needed ? kGroupAdvice : "");
  }
}

std::vector<Indices> given_folds(const Dataset& data) {
  if (data.given_folds.empty()) throw InputError("scheme \"given\" needs a table with a 'fold' column.");
  std::map<std::pair<double, std::string>, Indices> rows_of;
  for (std::uint32_t row = 0; row < data.training_count; ++row) {
    const std::string& fold = data.given_folds[row];
    if (fold.empty())
      throw InputError("{} has no fold. Give it one.", data.records.sequences.set().describe(row));
    const std::optional<double> number = parse_number(fold);
    rows_of[{number.value_or(0), number ? "" : lower_case(fold)}].push_back(row);
  }
  if (rows_of.size() < 2) throw InputError("the 'fold' column has one value only. It takes two folds.");
  std::vector<Indices> folds;
  for (auto& entry : rows_of) folds.push_back(std::move(entry.second));
  return folds;
}

Indices independent_rows(const Dataset& data, const Indices& groups) {
  if (data.training_count == data.size())
    throw InputError("scheme \"test_set\" needs a 'test' table in [data].");
  // A group is named by its first record, so one that reaches into the training set has a low name.
  Indices rows =
      indices_where(data.size(), [&](std::size_t row) { return groups[row] >= data.training_count; });
  if (rows.empty())
    throw InputError(
        "every test record is also in the training set, or shares a group with one that is. To test on them "
        "anyway, set group = \"none\".{}",
        kGroupAdvice);
  return rows;
}

}  // namespace

std::vector<Indices> draw_test_rows(const Dataset& data, const Indices& groups, const Evaluation& evaluation,
                                    Seed seed) {
  const IndexSpan labels = IndexSpan(data.labels).first(data.training_count);
  const IndexSpan training_groups = IndexSpan(groups).first(data.training_count);
  if (evaluation.scheme == "kfold") {
    require_class_sizes(data, groups, evaluation.folds, fmt::format("{} folds", evaluation.folds));
    return deal_rows(labels, training_groups, std::vector(evaluation.folds, 1.0), seed);
  }
  if (evaluation.scheme == "test_set") {
    require_class_sizes(data, groups, 1, "fitting");
    return {independent_rows(data, groups)};
  }
  require_class_sizes(data, groups, 2, "both fitting and testing");
  if (evaluation.scheme == "given") return given_folds(data);
  if (evaluation.scheme == "jackknife") return rows_by_group(training_groups);
  return {deal_rows(labels, training_groups,
                    std::vector{1 - evaluation.test_fraction, evaluation.test_fraction}, seed)
              .back()};
}

Indices training_rows(const Dataset& data, const Indices& groups, IndexSpan test_rows) {
  std::vector<std::uint8_t> is_tested(data.size());
  for (const std::uint32_t row : test_rows) is_tested[groups[row]] = 1;
  Indices rows =
      indices_where(data.training_count, [&](std::size_t row) { return is_tested[groups[row]] == 0; });
  if (rows.empty())
    throw InputError("every other record shares a group with a test record, so none is left to fit on.");
  return rows;
}

}  // namespace seqsweep
