#include "experiment/preset/cook.hpp"

#include <cmath>

#include "experiment/job/toml_input.hpp"
#include "experiment/preset/validation.hpp"
#include "methods/kernels/string_kernel.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

// Its machines, one for each pair, grow with the square of this.
constexpr std::size_t kMostSvmClasses = 100;
// Values in one member's matrix of features.
constexpr double kMostCells = 8e7;

}  // namespace

Cook::Cook(const Survey& survey, bool is_fast)
    : survey_(survey),
      is_fast_(is_fast),
      is_folded_(survey.rows <= kMostRowsToFold),
      rows_(static_cast<double>(survey.rows)),
      budget_(is_fast ? 4 : 40),
      fits_(is_folded_ ? static_cast<double>(inner_fold_count(is_fast)) : 1) {}

void Cook::string_svm(std::string name, const std::string& kernel, std::vector<std::string> degrees) {
  const double pair = make<StringKernel>(parse_toml_value(kernel, name))->pair_cost(survey_.mean_length);
  // A sample must be paired with itself, and then with the rows that it is judged and tested on.
  const double affordable =
      std::min(std::sqrt(2 * budget_ / pair), is_folded_ ? rows_ : 5 * budget_ / (pair * rows_));
  const double rows = std::min(affordable, double{kMostRowsToFold});
  if (rows < (is_folded_ ? rows_ : 3000)) return;
  const std::string power = fmt::format("{{ method = 'power', degree = $degree, kernel = {} }}", kernel);
  add_svm({std::move(name),
           "",
           {{"degree", std::move(degrees)}},
           static_cast<std::size_t>(rows),
           pair * rows * rows / 10},
          power);
}

void Cook::rbf_svm(std::string name, const std::string& features) {
  add_svm(
      {std::move(name), fmt::format("features = {}\nscale = 'standard'\n", features), {}, kMostRowsToFold},
      "'rbf'");
}

void Cook::logistic(std::string name, const std::string& features, double columns, bool scales) {
  const std::vector<std::string> strengths{"0.0001", "0.0003", "0.001", "0.003", "0.01",
                                           "0.03",   "0.1",    "0.3",   "1"};
  const double rows = std::min(rows_, kMostCells / columns);
  add({std::move(name),
       fmt::format("features = {}\nscale = '{}'\nclassifier = {{ method = 'logistic', c = $c, tol = 0.001 }}",
                   features, scales ? "standard" : "none"),
       {{"c", strengths}},
       static_cast<std::size_t>(rows),
       2e-8 * fits_ * outputs() * rows * columns});
}

void Cook::boosting(std::string name, const std::string& features, double columns, double share) {
  const double rows = std::min(rows_, kMostCells / columns);
  const int depth = is_folded_ ? (survey_.rows < 1000 ? 3 : 5) : 7;
  const double round_cost = 2.5e-9 * fits_ * outputs() * rows * columns * share * depth;
  const double rounds = std::floor(std::min(is_fast_ ? 60.0 : 300.0, budget_ / round_cost));
  if (rounds < 30) return;
  const double rate = std::min((is_folded_ ? 12 : 30) / rounds, 0.2);
  add({std::move(name),
       fmt::format("features = {}\nclassifier = {{ method = 'gradient_boosting', n_estimators = {}, "
                   "learning_rate = {}, "
                   "max_depth = {}, min_samples_leaf = {}, max_features = {} }}",
                   features, rounds, rate, depth, is_folded_ ? 10 : 20, share),
       {},
       static_cast<std::size_t>(rows),
       rounds * round_cost});
}

void Cook::forest(std::string name, const std::string& features) {
  const double cost = 1.2e-4 * fits_ * rows_;
  if (is_fast_ || cost > budget_) return;
  add({std::move(name),
       fmt::format("features = {}\nclassifier = {{ method = 'extra_trees', min_samples_leaf = 2 }}",
                   features),
       {},
       0,
       cost});
}

void Cook::network(std::string name, const std::string& layers, double base_cost, double most_epochs,
                   bool both_strands) {
  constexpr double kLeastEpochs = 3;
  const std::size_t length =
      std::min<std::size_t>(survey_.is_aligned ? survey_.median_length : survey_.long_length, 2000);
  const double row_cost = fits_ * base_cost * static_cast<double>(length) * (both_strands ? 2 : 1);
  const double rows = std::min(rows_, budget_ / (kLeastEpochs * row_cost));
  const double epochs = std::clamp(std::floor(budget_ / (rows * row_cost)), kLeastEpochs, most_epochs);
  if (rows < 5000 || length < 12) return;
  add({std::move(name),
       fmt::format("features = {{ method = 'one_hot', length = {} }}\nstrand = '{}'\nclassifier = {{ "
                   "method = 'cnn', "
                   "layers = [{}], max_iter = {}, batch_size = {}, learning_rate_init = 0.002, "
                   "n_iter_no_change = 'none' }}",
                   length, both_strands ? "both" : "forward", layers, epochs, is_folded_ ? 64 : 128),
       {},
       static_cast<std::size_t>(rows),
       epochs * rows * row_cost});
}

double Cook::outputs() const {
  return survey_.classes == 2 ? 1 : static_cast<double>(survey_.classes);
}

void Cook::add_svm(Recipe recipe, const std::string& kernel) {
  if (survey_.classes > kMostSvmClasses) return;
  recipe.pipeline += fmt::format(
      "classifier = {{ method = 'svm', kernel = {}, c = $c, multiclass = 'coupling', tol = 0.03 }}", kernel);
  recipe.dials.insert(recipe.dials.begin(), {"c", {"0.07", "0.2", "0.6", "2", "6", "20", "60"}});
  const double rows = std::min(rows_, static_cast<double>(recipe.most_rows));
  recipe.cost += 2e-9 * fits_ * rows * rows * (is_fast_ ? 1 : 5);
  add(std::move(recipe));
}

void Cook::add(Recipe recipe) {
  for (Recipe::Dial& dial : recipe.dials) {
    if (is_fast_ || !is_folded_) dial.values = {dial.values[dial.values.size() / 2]};
  }
  recipes_.push_back(std::move(recipe));
}

}  // namespace seqsweep
