// The same numbers give the same model, however they are stored and whichever kernel runs.

#include "seqsweep/classifier.hpp"
#include "seqsweep/registry.hpp"
#include "support.hpp"

namespace seqsweep {
namespace {

using AnyStorage = ForEachKernel;

TEST_P(AnyStorage, ClassifiersAgree) {
  const std::vector<std::pair<std::string, double>> tolerances{
      {"svm", 0.01},
      {R"({ method = "svm", kernel = "linear", tol = 1e-5 })", 0.02},
      {"logistic", 0.005},
      {"lda", 1e-5},
      {"naive_bayes", 1e-5},
      {R"({ method = "naive_bayes", distribution = "gaussian" })", 1e-6},
      {"knn", 0},
      {R"({ method = "decision_tree", max_depth = 3, min_samples_leaf = 15, class_weight = "balanced" })",
       1e-6},
      {R"({ method = "gradient_boosting", n_estimators = 20, min_samples_leaf = 15 })", 1e-4},
      {R"({ method = "adaboost", algorithm = "samme.r", n_estimators = 10 })", 1e-4},
      {R"({ method = "mlp", max_iter = 10 })", 1e-4},
  };
  for (const Storage narrowest : {Storage::bits, Storage::counts}) {
    const Dataset data = random_dataset(400, 70, 2, narrowest, 1);
    for (const auto& [method, tolerance] : tolerances) {
      const auto scores_as = [&, &written = method](Storage storage) {
        const TrainingView view =
            view_of(data, data.size()).with_features(data.records.features.stored_as(storage));
        return make<Classifier>(toml(written))->fit(view, {})->score(view.records).values;
      };
      use_kernel(available_kernels().front());
      const std::vector<double> expected = scores_as(Storage::reals);
      use_kernel(GetParam());
      for (const Storage storage : {narrowest, Storage::sparse}) {
        const std::vector<double> scores = scores_as(storage);
        double worst = 0;
        for (std::size_t i = 0; i < scores.size(); ++i)
          worst = std::max(worst, std::abs(scores[i] - expected[i]));
        EXPECT_LE(worst, tolerance) << method << ", storage " << static_cast<int>(storage);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, AnyStorage, testing::ValuesIn(available_kernels()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace seqsweep
