// What every registered method must do. A new method is tested here without a line being added.

#include "experiment/pipeline.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/serialization.hpp"
#include "support.hpp"

namespace seqsweep {
namespace {

constexpr std::size_t kTrainingRows = 90;
constexpr std::size_t kRows = 120;

struct Subject {
  const Method* method;
  Value table;

  friend std::ostream& operator<<(std::ostream& out, const Subject& subject) {
    return out << subject.table.to_toml();
  }
};

/// The method with its required parameters filled in, and a few others set to suit a small data set.
Value smallest_table(const Method& method) {
  Value table = Value::table({{"method", method.name}});
  for (const Parameter& parameter : method.parameters) {
    const bool is_required = parameter.fallback.type == Value::Type::none && !parameter.is_optional;
    if (parameter.part_kind == "classifier" && is_required)
      table.set(parameter.name, toml(R"(["svm", "decision_tree"])"));
    if (parameter.part_kind == "encoder") table.set(parameter.name, toml(R"(["kmer", "one_hot"])"));
    if (parameter.part_kind == "kernel" && is_required)
      table.set(parameter.name, toml(parameter.is_list ? R"(["spectrum", "weighted_degree"])" : "spectrum"));
    if (parameter.name == "fitness") table.set(parameter.name, "naive_bayes");
    if (parameter.name == "iterations") table.set(parameter.name, 10);
    if (parameter.name == "batch_size") table.set(parameter.name, 8);
    if (parameter.name == "max_iter") table.set(parameter.name, 1000);
    if (parameter.name == "n_iter_no_change") table.set(parameter.name, 150);
    if (parameter.name == "validation_fraction") table.set(parameter.name, 0.4);
    if (parameter.name == "max_depth") table.set(parameter.name, 3);
    if (parameter.name == "hidden_layer_sizes") table.set(parameter.name, 16);
    if (parameter.name == "epoch" || parameter.name == "levels") table.set(parameter.name, 2);
    if (parameter.name == "layers")
      table.set(parameter.name,
                toml(R"([{ type = "conv", filters = 8, width = 2, padding = "same" }, "tanh"])"));
  }
  return table;
}

/// Each method with its defaults, and with each of its words and flags changed in turn.
std::vector<Subject> all_subjects() {
  std::vector<Subject> subjects;
  for (const Method& method : all_methods()) {
    const Value table = smallest_table(method);
    subjects.push_back({&method, table});
    for (const Parameter& parameter : method.parameters) {
      std::vector<Value> others(parameter.words.begin(), parameter.words.end());
      if (parameter.type == Parameter::Type::flag) others = {parameter.fallback.integer == 0};
      for (const Value& other : others) {
        if (other.to_toml() == parameter.fallback.to_toml()) continue;
        subjects.emplace_back(&method, table).table.set(parameter.name, other);
      }
    }
  }
  return subjects;
}

class Contract : public testing::TestWithParam<Subject> {
 protected:
  static const Method& method() { return *GetParam().method; }

  /// The subject in its place in a pipeline that is otherwise plain.
  static Pipeline pipeline() {
    Value definition = toml(
        R"({ features = ["table"], scale = "none", select = [], classifier = "logistic", ensemble = "none",)"
        R"( fit_on = "train", balance = "none", threshold = "none", strand = "forward" })");
    if (method().kind == "kernel") {
      definition.set("classifier", Value::table({{"method", "svm"}, {"kernel", GetParam().table}}));
      return {definition, {}};
    }
    const std::map<std::string, std::string> keys{
        {"encoder", "features"}, {"scaler", "scale"}, {"selector", "select"}};
    const std::string key = keys.contains(method().kind) ? keys.at(method().kind) : method().kind;
    definition.set(key, definition.at(key).is_list() ? Value::list({GetParam().table}) : GetParam().table);
    return {definition, {}};
  }

  static std::vector<ModelPointer> fit(const Dataset& data, bool has_siblings = false) {
    const Pipeline subject = pipeline();
    const TrainingView view = view_of(data, kTrainingRows);
    const FitOptions options{.seed = {7}, .has_siblings = has_siblings};
    if (subject.ensemble() == nullptr) return {subject.fit(view, options)};
    std::vector<ModelPointer> members;
    for (const Indices& rows : subject.ensemble()->member_rows(view, 0, options.seed))
      members.push_back(subject.fit(view.take_rows(rows), options));
    return members;
  }

  static Prediction predict(const std::vector<ModelPointer>& models, const Dataset& data) {
    std::vector<Prediction> predictions(models.size());
    for (std::size_t i = 0; i < models.size(); ++i) predictions[i] = models[i]->predict(data.records);
    const Prediction prediction =
        models.size() == 1 ? predictions[0] : pipeline().ensemble()->combine(predictions);
    EXPECT_EQ(prediction.scores.values.size(), data.size() * data.class_names.size());
    EXPECT_TRUE(
        std::ranges::all_of(prediction.scores.values, [](double score) { return std::isfinite(score); }));
    return prediction;
  }

  static double test_accuracy(const Dataset& data) {
    const Indices predicted = predict(fit(data), data).classes;
    double right = 0;
    for (std::size_t row = kTrainingRows; row < kRows; ++row)
      right += predicted[row] == data.labels[row] ? 1 : 0;
    return right / (kRows - kTrainingRows);
  }

  /// These have nothing to learn from the test data's features.
  static bool is_blind() {
    return method().name == "majority" || method().capabilities.reads_sequences ||
           method().kind == "kernel" || (method().kind == "encoder" && method().name != "table");
  }
};

TEST_P(Contract, LearnsOnEveryStorageAndClassCount) {
  for (const Storage storage : kAllStorages) {
    for (const std::size_t classes : {2, 3}) {
      const double accuracy = test_accuracy(random_dataset(kRows, 10, classes, storage, 1));
      EXPECT_GE(accuracy, is_blind() ? 0 : 0.7)
          << "storage " << static_cast<int>(storage) << ", " << classes << " classes";
    }
  }
}

TEST_P(Contract, IsDeterministicWhateverIsCached) {
  const Dataset data = random_dataset(kRows, 10, 3, Storage::reals, 2);
  clear_cache();
  const std::vector<double> cold = predict(fit(data), data).scores.values;
  EXPECT_EQ(predict(fit(data, true), data).scores.values, cold);
  EXPECT_EQ(predict(fit(data, true), data).scores.values, cold);
}

TEST_P(Contract, ScoresAlikeAfterSaveAndLoad) {
  for (const Storage storage : {Storage::bits, Storage::sparse}) {
    const Dataset data = random_dataset(kRows, 10, 3, storage, 3);
    const std::vector<ModelPointer> models = fit(data);
    EXPECT_EQ(predict(from_bytes<std::vector<ModelPointer>>(to_bytes(models)), data).scores.values,
              predict(models, data).scores.values);
  }
}

TEST_P(Contract, TakesConstantAndDuplicateColumns) {
  Dataset data = random_dataset(kRows, 6, 2, Storage::reals, 4);
  const FeatureMatrix constants = FeatureMatrix::from_values(kRows, 2, std::vector(2 * kRows, 0.25F));
  data.records.features =
      FeatureMatrix::concatenate(std::array{data.records.features, constants, data.records.features});
  EXPECT_GE(test_accuracy(data), is_blind() ? 0 : 0.7);
  data.records.features = constants;
  const Scores scores = predict(fit(data), data).scores;
  EXPECT_TRUE(is_blind() || std::ranges::equal(scores[0], scores[kRows - 1],
                                               [](double a, double b) { return std::abs(a - b) < 1e-6; }));
}

TEST_P(Contract, TakesASingleFeature) {
  for (const Storage storage : kAllStorages) {
    // Multinomial Bayes sees only a row's proportions, and one column has none.
    const bool can_learn = !is_blind() && GetParam().table.to_toml().find("naive_bayes") == std::string::npos;
    EXPECT_GE(test_accuracy(random_dataset(kRows, 1, 2, storage, 5)), can_learn ? 0.7 : 0);
  }
}

TEST_P(Contract, NeverPredictsAClassThatItHasNotSeen) {
  Dataset data = random_dataset(kRows, 10, 3, Storage::bits, 6);
  for (std::size_t row = 0; row < kTrainingRows; ++row)
    data.labels[row] = data.labels[row] == 0 ? 2 : data.labels[row];
  EXPECT_THAT(predict(fit(data), data).classes, testing::Not(testing::Contains(0)));
}

TEST_P(Contract, IgnoresTestRowsAndLabels) {
  const Dataset data = random_dataset(kRows, 10, 3, Storage::reals, 7);
  Dataset changed = random_dataset(kRows, 10, 3, Storage::reals, 8);
  SequenceSet sequences = changed.records.sequences.set();
  FeatureData features = changed.records.features.data();
  std::copy_n(data.records.sequences.set().bases.begin(), sequences.starts[kTrainingRows],
              sequences.bases.begin());
  std::copy_n(data.records.features.data().reals.begin(), kTrainingRows * features.stride,
              features.reals.begin());
  changed.records = {Sequences(sequences), FeatureMatrix(features).as_source()};
  std::fill(changed.labels.begin() + kTrainingRows, changed.labels.end(), 0);
  EXPECT_TRUE(to_bytes(fit(changed)) == to_bytes(fit(data)));
}

TEST_P(Contract, RefusesBadParameters) {
  const auto refusal = [](const std::string& key, const Value& value) {
    Value table = GetParam().table;
    table.set(key, value);
    return input_error([&] { make<Component>(table, method().kind); });
  };
  EXPECT_THAT(refusal("no_such_key", 1), testing::HasSubstr("no_such_key"));
  for (const Parameter& parameter : method().parameters) {
    EXPECT_THAT(refusal(parameter.name, "nonsense"), testing::HasSubstr("nonsense"));
    EXPECT_NE(refusal(parameter.name, std::nan("")), "") << parameter.name;
    EXPECT_TRUE(std::isinf(parameter.lowest) ||
                !refusal(parameter.name, static_cast<int>(parameter.lowest) - 1).empty())
        << parameter.name;
    EXPECT_NE(parameter.help, "");
  }
}

TEST_P(Contract, GivesProbabilitiesWhenAsked) {
  const Dataset data = random_dataset(kRows, 10, 3, Storage::counts, 9);
  const FitOptions options{.seed = {}, .probabilities = !method().capabilities.probabilities};
  const Scores scores = pipeline().fit(view_of(data, kTrainingRows), options)->score(data.records);
  for (std::size_t row = 0; row < kRows; ++row) {
    ASSERT_NEAR(std::accumulate(scores[row].begin(), scores[row].end(), 0.0), 1, 1e-9);
    ASSERT_GE(std::ranges::min(scores[row]), 0);
  }
}

INSTANTIATE_TEST_SUITE_P(Methods, Contract, testing::ValuesIn(all_subjects()), [](const auto& test) {
  std::string name = test.param.table.to_label();
  std::ranges::replace_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  return name + std::to_string(test.index);
});

}  // namespace
}  // namespace seqsweep
