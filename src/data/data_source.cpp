#include "data/data_source.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "data/header_labels.hpp"
#include "data/reduction.hpp"
#include "data/table_reader.hpp"

namespace seqsweep {
namespace {

std::vector<Parameter> file_keys() {
  return {
      Parameter::text("file", {}, "A table, or sequences with `label` or `label_file`.").optional(),
      Parameter::any("columns", {}, "A table's columns, by header or number.").optional(),
      Parameter::any("label", {}, "Where a FASTA header holds the label.").optional(),
      Parameter::text("label_file", {}, "One label a line.").optional(),
      Parameter::any("classes", {}, "The sequence files of each class.").optional(),
  };
}

void check_columns(const Value& columns) {
  std::vector<Parameter> roles;
  for (const char* role : {"sequence", "label", "id", "group", "fold"})
    roles.push_back(Parameter::any(role, {}, "").optional());
  for (const Value& column : resolve_table(columns, roles, "'columns'").items) {
    if (column.is_text() || (column.type == Value::Type::integer && column.integer >= 1)) continue;
    throw column.error("a column is a header in quotes or a number from 1, not {}.", column.to_toml());
  }
}

void check_label_rule(const Value& rule) {
  if (rule.is_table()) {
    resolve_table(rule, std::array{Parameter::text("regex", {}, "Its first group is the label.")}, "'label'");
  } else {
    resolve_table(Value::table({{"label", rule}}),
                  std::array{Parameter::choice("label", {"last_word", "header", "ilearn"}, "")},
                  "the data set");
  }
}

void check_classes(const Value& classes) {
  if (!classes.is_table() || classes.items.empty()) {
    throw classes.error(
        "'classes' names each class's files, as in {{ hot = \"hot.fa\", cold = \"cold.fa\" }}.");
  }
  std::vector<Parameter> names;
  for (const std::string& name : classes.keys) names.push_back(Parameter::text(name, {}, "").list());
  resolve_table(classes, names, "'classes'");
}

void check_files(const Value& source) {
  const auto count = [&](std::initializer_list<const char*> keys) {
    return std::ranges::count_if(keys, [&](const char* key) { return source.find(key) != nullptr; });
  };
  if (count({"file", "classes"}) != 1) throw source.error("a data set needs either 'file' or 'classes'.");
  if (count({"classes", "columns", "label", "label_file"}) > 1) {
    throw source.error(
        "'classes', 'columns', 'label' and 'label_file' are four ways to give labels. Use one.");
  }
  if (const Value* columns = source.find("columns")) check_columns(*columns);
  if (const Value* rule = source.find("label")) check_label_rule(*rule);
  if (const Value* classes = source.find("classes")) check_classes(*classes);
}

/// A test set that names only its file is read the way the training file is.
Value resolve_test_files(const Value& test, const Value& training) {
  Value resolved = resolve_table(test, file_keys(), "'test'");
  const bool names_only_a_file = resolved.keys == std::vector<std::string>{"file"};
  for (const char* key : {"columns", "label"}) {
    if (names_only_a_file && training.find(key) != nullptr) resolved.set(key, training.at(key));
  }
  check_files(resolved);
  return resolved;
}

std::uint32_t find_positive(const Value& source, const std::vector<std::string>& names) {
  const auto index_of = [&](const std::string& name) {
    return static_cast<std::uint32_t>(std::ranges::find(names, lower_case(name), lower_case) - names.begin());
  };
  if (const Value* given = source.find("positive")) {
    const std::string name = given->to_label();
    if (index_of(name) == names.size())
      throw given->error("there is no class '{}'. {}", name, suggest(name, names));
    if (names.size() > 2)
      throw given->error("'positive' needs two classes, and there are {}. Remove it.", names.size());
    return index_of(name);
  }
  if (parse_number(names[0]) && parse_number(names.back())) return 1;
  for (const char* usual : {"positive", "pos", "true", "yes", "1", "+"}) {
    if (index_of(usual) < 2) return index_of(usual);
  }
  const Value* classes = source.find("classes");
  return classes != nullptr ? index_of(std::string(trim(classes->keys.front()))) : 1;
}

class Loader {
 public:
  explicit Loader(std::filesystem::path folder) : folder_(std::move(folder)) {}

  Dataset load(const Value& source) && {
    read_files(source, false);
    const std::size_t training_count = collector_.size();
    const Value* rule = source.find("label");
    if (rule != nullptr && rule->text == "ilearn") read_files(source, true);
    if (const Value* test = source.find("test")) read_files(*test, std::nullopt);
    Dataset data = std::move(collector_).finish();
    data.name = source.at("name").text;
    data.training_count = training_count;
    if (training_count == 0) throw source.error("data set '{}' has no training records.", data.name);
    data.positive = data.class_names.size() > 1 ? find_positive(source, data.class_names) : 0;
    return data;
  }

 private:
  [[nodiscard]] std::string path_of(const Value& file) const {
    return (folder_ / file.text).lexically_normal();
  }

  [[nodiscard]] TextStream text_of(const Value& file) const { return TextStream(find_file(file, folder_)); }

  void read_files(const Value& source, std::optional<bool> testing) {
    const Value* classes = source.find("classes");
    if (classes == nullptr) return read_labelled_file(source, testing);
    for (std::size_t i = 0; i < classes->keys.size(); ++i) {
      const RecordNamer namer = [&](std::string_view header, const Place& /*place*/) {
        return RecordName{first_word(header), std::string(trim(classes->keys[i]))};
      };
      for (const Value& file : classes->items[i].as_items()) {
        const std::size_t before = collector_.size();
        TextStream text = text_of(file);
        read_sequences(text, namer, collector_);
        require_records(file, before);
      }
    }
  }

  void read_labelled_file(const Value& source, std::optional<bool> testing) {
    const Value& file = source.at("file");
    TextStream text = text_of(file);
    const std::size_t before = collector_.size();
    if (const Value* rule = source.find("label")) {
      if (!has_headers(text.piece())) {
        throw rule->error(
            "'label' is for FASTA or FASTQ, and '{}' has no headers. For a table, use 'columns'.",
            path_of(file));
      }
      return read_sequences(text, label_from_header(*rule, testing), collector_);
    }
    if (const Value* labels = source.find("label_file")) {
      read_with_label_file(text, file, *labels);
    } else if (has_headers(text.piece())) {
      throw file.error(
          "'{}' has no label column. Say where its labels are: label = \"last_word\", \"header\", \"ilearn\" "
          "or "
          "{{ regex = \"...\" }}, or 'label_file'.",
          path_of(file));
    } else if (!trim(text.piece()).empty()) {
      const Value* columns = source.find("columns");
      read_table(text, {columns != nullptr ? *columns : Value::table()}, collector_);
    }
    require_records(file, before);
  }

  void read_with_label_file(TextStream& text, const Value& file, const Value& label_file) {
    TextStream label_text = text_of(label_file);
    std::vector<std::string> labels;
    for (Lines lines(label_text); lines.next();) labels.emplace_back(lines.text());
    if (!labels.empty() && lower_case(labels.front()) == "label") labels.erase(labels.begin());
    std::size_t records = 0;
    const RecordNamer namer = [&](std::string_view header, const Place& /*place*/) {
      return ++records <= labels.size() ? std::optional(RecordName{first_word(header), labels[records - 1]})
                                        : std::nullopt;
    };
    read_sequences(text, namer, collector_);
    if (records != labels.size()) {
      throw label_file.error("'{}' has {} labels for the {} records of '{}'. Give one label a line.",
                             path_of(label_file), labels.size(), records, path_of(file));
    }
  }

  void require_records(const Value& file, std::size_t before) const {
    if (collector_.size() == before) throw file.error("'{}' has no records.", path_of(file));
  }

  std::filesystem::path folder_;
  RecordCollector collector_;
};

}  // namespace

Value resolve_data_source(const Value& table) {
  std::vector<Parameter> keys = file_keys();
  keys.insert(keys.begin(), Parameter::text("name", "data", "Names the data set in every output."));
  keys.push_back(Parameter::any("positive", {}, "The positive class of two.").optional());
  keys.push_back(Parameter::any("test", {}, "An independent test set.").optional());
  keys.push_back(
      Parameter::real("reduce", {}, "The identity to thin each class at.").between(0.8, 1).optional());
  Value source = resolve_table(table, keys, "[data]");
  check_files(source);
  if (const Value* test = source.find("test")) source.set("test", resolve_test_files(*test, source));
  return source;
}

std::filesystem::path find_file(const Value& file, const std::filesystem::path& folder) {
  std::filesystem::path path = (folder / file.text).lexically_normal();
  if (!std::filesystem::exists(path)) {
    throw file.error(
        "there is no file '{}'. Relative paths start at the job file's folder, or at --data-dir.",
        path.string());
  }
  return path;
}

Dataset load_dataset(const Value& source, const std::filesystem::path& folder) {
  Dataset data = Loader(folder).load(source);
  const Value* identity = source.find("reduce");
  if (identity == nullptr) return data;
  return without_redundancy(std::move(data), identity->real);
}

}  // namespace seqsweep
