#include "seqsweep/serialization.hpp"
#include "seqsweep/step.hpp"

namespace seqsweep {
namespace {

struct Unchanged : Transform {
  [[nodiscard]] FeatureMatrix apply(const Records& records) const override { return records.features; }

  void serialize(auto& archive, unsigned /*version*/) { serialize_as<Transform>(archive, *this); }
};

const JoinedTable& table_among(const Records& records, const std::string& file, const std::string& key) {
  const JoinedTable* table = find_table(records.tables, file, key);
  if (table == nullptr) throw InputError("the table '{}' has not been joined to these records.", file);
  return *table;
}

struct Join : Transform {
  std::string file;
  std::string key;
  std::vector<std::string> columns;

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    return table_among(records, file, key).rows_for(records.sequences);
  }

  ColumnNames describe(const ColumnNames& /*input*/, Findings& /*findings*/) const override {
    return [names = columns](std::size_t column) { return names[column]; };
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Transform>(archive, *this, file, key, columns);
  }
};

class Table : public Step {
 public:
  explicit Table(Parameters parameters) : parameters_(std::move(parameters)) {
    if (parameters_.has("file") != parameters_.has("key")) {
      const char* given = parameters_.has("file") ? "file" : "key";
      throw parameters_.table().error(
          "'table' has only {} = {}. It takes both, as in {{ file = \"mine.csv\", key = \"id\" }}.", given,
          parameters_.at(given).to_toml());
    }
  }

  [[nodiscard]] FittedStep fit(const TrainingView& view, Seed /*seed*/) const override {
    if (!parameters_.has("file")) return {std::make_shared<Unchanged>(), view};
    auto join = std::make_shared<Join>();
    join->file = parameters_.text("file");
    join->key = parameters_.text("key");
    join->columns = table_among(view.records, join->file, join->key).columns;
    return {join, view.with_features(join->apply(view.records))};
  }

  double plan(const Dataset& data, Shape& shape) const override {
    if (!parameters_.has("file") && data.has_sequences()) {
      throw InputError(
          "'table' needs a table of numbers, and this data set has sequences. Give it a 'file' and a 'key'.");
    }
    const std::vector<std::string>& columns =
        parameters_.has("file")
            ? table_among(data.records, parameters_.text("file"), parameters_.text("key")).columns
            : data.table_columns;
    shape.columns = static_cast<double>(columns.size());
    return 0;
  }

  [[nodiscard]] bool needs_fitting() const override { return false; }

  void list_plain_encoders(std::vector<Value>& encoders) const override {
    encoders.push_back(parameters_.table());
  }

 private:
  Parameters parameters_;
};

}  // namespace

Method table_method() {
  return {
      .name = "table",
      .kind = "encoder",
      .summary =
          "The data set's own columns, when it is a table of numbers without sequences. With a `file`, your "
          "own "
          "features for its records, such as embeddings.",
      .parameters =
          {Parameter::text("file", {},
                           "A table of numbers with a row for each record, in any order. Its columns `id`, "
                           "`label`, `class`, `sequence`, `group` and `fold` are never features.")
               .optional(),
           Parameter::text(
               "key", {},
               "Its column that holds the records' ids, or under the name `sequence` their sequences.")
               .optional()},
      .make = construct<Table>,
  };
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(Unchanged, "unchanged")
SEQSWEEP_SAVE_AS(Join, "join")
