#include "experiment/job/job.hpp"

#include "support.hpp"

namespace seqsweep {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

/// The text starts on line 4.
Job job_with(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return parse_job("data.file = \"x.tsv\"\n[[pipeline]]\nname = \"p\"\n" + text, "job.toml", overrides);
}

Job job_with_classifier(const std::string& classifier, const std::vector<std::string>& overrides = {}) {
  return job_with("features = \"kmer\"\nclassifier = " + classifier + "\n", overrides);
}

std::vector<std::string> names(const Job& job) {
  std::vector<std::string> found(job.pipelines.size());
  std::ranges::transform(job.pipelines, found.begin(), &PipelineSpec::name);
  return found;
}

std::vector<std::string> cells(const Job& job) {
  std::vector<std::string> found(job.pipelines[0].cells.size());
  std::ranges::transform(job.pipelines[0].cells, found.begin(), &Cell::label);
  return found;
}

const Value& part(const Job& job, const char* key, std::size_t pipeline = 0) {
  return job.pipelines[pipeline].cells[0].definition.at(key);
}

TEST(Job, EachMultipliesAndNamesItsVariants) {
  const Job job = job_with(R"(features = { each = ["k2", ["k2", "one_hot"]] }
    classifier = { each = ["rbf", "logistic"] }
    [features.k2]
    method = "kmer"
    k = 2
    [classifiers.rbf]
    method = "svm"
    c = { each = [1, 8] })");
  EXPECT_THAT(
      names(job),
      ElementsAre("p[features=k2,classifier=rbf,c=1]", "p[features=k2,classifier=rbf,c=8]",
                  "p[features=k2,classifier=logistic]", "p[features=k2+one_hot,classifier=rbf,c=1]",
                  "p[features=k2+one_hot,classifier=rbf,c=8]", "p[features=k2+one_hot,classifier=logistic]"));
  EXPECT_EQ(part(job, "features", 4).items.size(), 2);
  EXPECT_EQ(part(job, "classifier", 4).at("c").real, 8);
}

TEST(Job, AGridSkipsParametersThatDoNotApply) {
  EXPECT_THAT(cells(job_with_classifier(
                  R"({ method = "svm", kernel.grid = ["rbf", "poly"], degree.grid = [2, 3] })")),
              ElementsAre("kernel=rbf", "kernel=poly,degree=2", "kernel=poly,degree=3"));
}

TEST(Job, RangesStepOrMultiply) {
  EXPECT_THAT(
      cells(job_with_classifier(R"({ method = "svm", c.grid = { from = 0.01, to = 10, times = 10 } })")),
      ElementsAre("c=0.01", "c=0.1", "c=1.0", "c=10.0"));
  EXPECT_THAT(
      cells(job_with_classifier(R"({ method = "svm", c.grid = { from = 0.1, to = 0.3, step = 0.1 } })")),
      ElementsAre("c=0.1", "c=0.2", "c=0.3"));
  EXPECT_THAT(
      cells(job_with_classifier(R"({ method = "knn", n_neighbors.grid = { from = 1, to = 6, step = 2 } })")),
      ElementsAre("n_neighbors=1", "n_neighbors=3", "n_neighbors=5"));
}

TEST(Job, ALargerRandomSearchExtendsASmallerOne) {
  const std::string huge =
      R"({ method = "svm", c.grid = { from = 1, to = 9000, step = 1 }, gamma.grid = { from = 1, to = 9000, step = 1 } })";
  std::vector<std::string> longer = cells(job_with_classifier(huge, {"pipeline.p.search.budget=8"}));
  ASSERT_EQ(longer.size(), 8);
  longer.resize(5);
  EXPECT_EQ(cells(job_with_classifier(huge, {"pipeline.p.search.budget=5"})), longer);
  EXPECT_THAT(input_error([&] { job_with_classifier(huge); }), HasSubstr("more than 20000 combinations"));
  EXPECT_EQ(
      cells(job_with_classifier(R"({ method = "svm", c.grid = [1, 2] })", {"pipeline.p.search.budget=9"}))
          .size(),
      2);
}

TEST(Job, OverridesReachInsideNamesAndLists) {
  const Job job =
      job_with_classifier("\"svm\"\n[[evaluation]]\nname = \"a\"\n[[evaluation]]\nname = \"b\"",
                          {"evaluation.repeats=3", "evaluation.b.folds=4", "pipeline.p.classifier.c=8",
                           "pipeline.*.classifier.kernel=linear", "pipeline.p.features.k=[1,2]", "seed=5"});
  EXPECT_EQ(job.seed, 5);
  EXPECT_EQ(job.evaluations[0].repeats + job.evaluations[1].repeats, 6);
  EXPECT_EQ(job.evaluations[0].folds, 10);
  EXPECT_EQ(job.evaluations[1].folds, 4);
  EXPECT_THAT(part(job, "classifier").to_toml(), HasSubstr("kernel = \"linear\", c = 8.0"));
  EXPECT_THAT(part(job, "features").to_toml(), HasSubstr("k = [1, 2]"));
}

TEST(Job, IdentityIgnoresHowASettingIsWritten) {
  const auto identity = [](const std::string& classifier) {
    return job_with_classifier(classifier).pipelines[0].cells[0].identity;
  };
  EXPECT_EQ(identity("\"svm\""), identity(R"({ c = 1, kernel = "RBF", method = "svm", degree = 5 })"));
  EXPECT_NE(identity("\"svm\""), identity(R"({ method = "svm", c = 2 })"));
}

TEST(Job, WolvesAreJudgedByThePipelinesClassifier) {
  const Job job =
      job_with("features = \"kmer\"\nselect = \"gwo\"\nclassifier = { method = \"knn\", n_neighbors = 3 }");
  EXPECT_EQ(part(job, "select").items[0].at("fitness").to_toml(), part(job, "classifier").to_toml());
}

TEST(Job, ErrorsGiveLineCauseAndNearestName) {
  const auto error = [](const std::string& classifier, const std::vector<std::string>& overrides = {}) {
    return input_error([&] { job_with_classifier(classifier, overrides); });
  };
  EXPECT_THAT(error("\"smv\""), AllOf(HasSubstr("job.toml:5"), HasSubstr("Did you mean 'svm'?")));
  EXPECT_THAT(error(R"({ method = "knn", n_neighbours = 3 })"),
              AllOf(HasSubstr("job.toml:5"), HasSubstr("Did you mean 'n_neighbors'?")));
  EXPECT_THAT(error(R"({ method = "svm", c = -1 })"), HasSubstr("must be a number above 0"));
  EXPECT_THAT(error("\"svm\"\n[evaluation]\nflods = 3"),
              AllOf(HasSubstr("job.toml:7"), HasSubstr("Did you mean 'folds'?")));
  EXPECT_THAT(error("\"svm\"\n[evaluation\n"), HasSubstr("job.toml:6: not valid TOML"));
  EXPECT_THAT(error("\"svm\"", {"evaluation.repeat=2"}),
              AllOf(HasSubstr("--set evaluation.repeat=2"), HasSubstr("'repeats'")));
  EXPECT_THAT(error("\"svm\"", {"pipeline.q.classifier.c=2"}), HasSubstr("no pipeline is named 'q'"));
  EXPECT_THAT(error("\"a\"\n[classifiers.a]\nuse = \"a\""), HasSubstr("Does one name itself?"));
  EXPECT_THAT(error("\"svm\"\nfit_on.grid = [\"train\", \"all\"]"), HasSubstr("cannot be tuned"));
  EXPECT_THAT(error(R"({ method = "svm", c.each = [1, 1] })"),
              HasSubstr("already a pipeline named 'p[c=1]'"));
}

}  // namespace
}  // namespace seqsweep
