#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "data/place.hpp"
#include "seqsweep/dataset.hpp"

namespace seqsweep {

inline constexpr std::size_t kMostRecords = 100'000'000;
inline constexpr std::size_t kLongestRecord = 100'000'000;
inline constexpr std::size_t kMostClasses = 1000;
inline constexpr std::size_t kLongestName = 1000;

struct CollectorOptions {
  bool needs_labels = true;  ///< Otherwise they are ignored.
  std::size_t longest_record = kLongestRecord;
  std::size_t longest_id = kLongestName;
  /// If set, it takes the records in small batches as they come, and finish() returns the last.
  std::function<void(const Records&)> take_batch{};
};

/// Builds a Dataset from what the readers find, and makes the checks that all formats share.
class RecordCollector {
 public:
  explicit RecordCollector(CollectorOptions options = {}) : options_(std::move(options)) {}

  [[nodiscard]] bool needs_labels() const { return options_.needs_labels; }

  /// Makes room for about so many more.
  void expect(std::size_t bases, std::size_t records);

  /// Appends to the record being read.
  void add_bases(std::string_view letters, std::string_view id, const Place& place);

  /// Declares that the records to come are rows of numbers.
  void use_table_columns(const std::vector<std::string>& names, const Place& place);
  void add_number(float value) { numbers_.push_back(value); }

  void end_record(std::string_view id, std::string_view label, const Place& place);

  /// For the record just ended.
  void set_group(std::string_view group) { set_last(data_.given_groups, group); }
  void set_fold(std::string_view fold) { set_last(data_.given_folds, fold); }

  [[nodiscard]] std::size_t size() const { return data_.size(); }

  /// Name, positive class and the start of the test set are left to the caller.
  Dataset finish() &&;

 private:
  struct Class {
    std::uint32_t index;
    std::string first_seen;
  };

  std::uint32_t class_index(std::string_view label, const Place& place);
  Records take_records();
  void set_last(std::vector<std::string>& column, std::string_view text);

  CollectorOptions options_;
  Dataset data_;
  SequenceSet sequences_;
  std::vector<float> numbers_;
  std::string last_label_;
  std::map<std::string, Class, std::less<>> classes_;
};

}  // namespace seqsweep
