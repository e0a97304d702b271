#include "analysis/audit.hpp"

#include <set>
#include <unordered_set>

#include "analysis/controls.hpp"
#include "data/groups.hpp"
#include "experiment/experiment.hpp"
#include "experiment/metrics.hpp"

namespace seqsweep {
namespace {

class Auditor {
 public:
  Auditor(const Dataset& data, Table& table)
      : data_(data),
        table_(table),
        identical_(find_groups(data, "identical")),
        similar_(find_groups(data, "similar")) {}

  void run() {
    add_count("records", data_.training_count, "outside any test set");
    check_balance("class", 0, data_.training_count);
    check_copies();
    check_groups();
    if (data_.training_count < data_.size()) check_test_set();
    check_controls();
  }

 private:
  void add(const std::string& check, TableCell value, const std::string& meaning) {
    table_.rows.push_back({data_.name, check, std::move(value), meaning});
  }

  void add_count(const std::string& check, std::size_t count, const std::string& meaning) {
    add(check, count_cell(count), meaning);
  }

  [[nodiscard]] IndexSpan in_training(const Indices& values) const {
    return IndexSpan(values).first(data_.training_count);
  }

  /// Equal for records that are the same on the same strand.
  [[nodiscard]] Digest content_of(std::size_t row) const {
    return digest_of(identical_[row]).with_bytes(std::as_bytes(data_.records.sequences[row]));
  }

  void check_balance(std::string_view check, std::size_t first, std::size_t end) {
    const IndexSpan labels = IndexSpan(data_.labels).subspan(first, end - first);
    for (std::uint32_t label = 0; label < data_.class_names.size(); ++label) {
      const auto count = static_cast<std::size_t>(std::ranges::count(labels, label));
      add_count(
          fmt::format("{}:{}", check, data_.class_names[label]), count,
          fmt::format("{:.1f}%", 100 * static_cast<double>(count) / static_cast<double>(labels.size())));
    }
  }

  /// The training records in groups that hold several classes.
  [[nodiscard]] std::size_t count_mixed(const Indices& groups) const {
    std::size_t count = 0;
    for (const Indices& rows : rows_by_group(in_training(groups))) {
      const auto [lowest, highest] = std::ranges::minmax(take(data_.labels, rows));
      if (lowest != highest) count += rows.size();
    }
    return count;
  }

  void check_copies() {
    for (std::size_t row = 0; row < data_.training_count; ++row) contents_.insert(content_of(row));
    const std::size_t duplicates = data_.training_count - contents_.size();
    const GroupCounts copies = count_groups(in_training(identical_));
    add_count("duplicates", duplicates, "repeat an earlier record");
    if (data_.has_sequences()) {
      add_count("reverse_duplicates", copies.records - copies.groups - duplicates,
                "others are the reverse complement of an earlier record");
    }
    add_count("conflicting_labels", count_mixed(identical_), "records have a copy in another class");
  }

  void check_groups() {
    const GroupCounts groups = count_groups(in_training(similar_));
    add_count("overlapping_records", groups.records, "are identical or similar to another");
    std::vector<std::size_t> by_class(data_.class_names.size());
    for (const Indices& rows : rows_by_group(in_training(similar_))) {
      for (const std::uint32_t row : rows) by_class[data_.labels[row]] += rows.size() > 1 ? 1 : 0;
    }
    for (std::size_t label = 0; label < by_class.size(); ++label)
      add_count("overlapping_records:" + data_.class_names[label], by_class[label], "of them in this class");
    add_count("overlap_groups", groups.groups, "groups hold them; by default no split parts one");
    add_count("largest_group", groups.largest, "records");
    add_count("in_mixed_groups", count_mixed(similar_), "records are in a group with several classes");
  }

  void check_test_set() {
    const auto count_test_rows = [&](auto is_counted) {
      std::size_t count = 0;
      for (std::size_t row = data_.training_count; row < data_.size(); ++row)
        count += is_counted(row) ? 1 : 0;
      return count;
    };
    add_count("test_records", data_.size() - data_.training_count, "in the test set");
    check_balance("test_class", data_.training_count, data_.size());
    add_count("test_in_training",
              count_test_rows([&](std::size_t row) { return contents_.contains(content_of(row)); }),
              "test records are also training records");
    std::set<std::pair<std::uint32_t, std::uint32_t>> labelled;
    for (std::size_t row = 0; row < data_.training_count; ++row)
      labelled.emplace(identical_[row], data_.labels[row]);
    add_count("test_conflicting_labels", count_test_rows([&](std::size_t row) {
                return identical_[row] < data_.training_count &&
                       !labelled.contains({identical_[row], data_.labels[row]});
              }),
              "test records have training copies in other classes only");
    add_count("test_overlapping",
              count_test_rows([&](std::size_t row) { return similar_[row] < data_.training_count; }),
              "test records share a group with a training record; by default they are not scored");
  }

  void check_controls() {
    const Manifest::Data described = describe_data(data_);
    const std::vector<Indices> folds = rows_by_group(in_training(similar_));
    for (const std::string& name : Control::names_for(described)) {
      const Control control(name, described, similar_);
      Scores scores(data_.training_count, data_.class_names.size());
      for (const Indices& rows : folds) {
        const Prediction prediction = control.predict(rows);
        for (std::size_t i = 0; i < rows.size(); ++i)
          std::ranges::copy(prediction.scores[i], scores[rows[i]].begin());
      }
      const std::vector<double> metrics =
          compute_metrics(in_training(data_.labels), Prediction::from(std::move(scores)), data_.positive, 1);
      const auto add_metric = [&](const std::string& metric, const std::string& meaning) {
        add(name + '_' + metric, metrics[metric_index(metric, data_.class_names)], meaning);
      };
      if (name == "majority") {
        add_metric("accuracy", "of always naming the largest class");
        continue;
      }
      add_metric("accuracy", fmt::format("from {} alone, leaving out one group at a time",
                                         name == "gc" ? "GC share" : name));
      add_metric("auroc", "likewise; 0.5 is chance");
    }
  }

  const Dataset& data_;
  Table& table_;
  Indices identical_;
  Indices similar_;
  std::unordered_set<Digest> contents_;  // Of the training records.
};

}  // namespace

Table audit_data(std::span<const Dataset> sets) {
  Table table{{"data", "check", "value", "meaning"}};
  for (const Dataset& data : sets) Auditor(data, table).run();
  return table;
}

Table list_related_records(std::span<const Dataset> sets) {
  Table table{{"data", "group", "row", "id", "label", "set", "copy_of"}};
  for (const Dataset& data : sets) {
    const Indices identical = find_groups(data, "identical");
    for (const Indices& rows : rows_by_group(find_groups(data, "similar"))) {
      for (const std::uint32_t row : rows.size() > 1 ? IndexSpan(rows) : IndexSpan()) {
        table.rows.push_back({data.name, count_cell(rows.front()), count_cell(row),
                              data.records.sequences.set().ids[row], data.class_names[data.labels[row]],
                              row < data.training_count ? "training" : "test",
                              identical[row] == row ? TableCell() : count_cell(identical[row])});
      }
    }
  }
  return table;
}

}  // namespace seqsweep
