// The members of the presets. docs/presets.md has them as a table.

#include "experiment/preset/recipe.hpp"

#include <cmath>

#include "experiment/job/toml_input.hpp"
#include "experiment/preset/validation.hpp"
#include "methods/kernels/string_kernel.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

/// Raise it with any change to the presets' results, which the kernels' cost estimates have a part in.
constexpr int kPresetVersion = 1;

// Its machines, one for each pair, grow with the square of this.
constexpr std::size_t kMostSvmClasses = 100;
// Values in one member's matrix of features.
constexpr double kMostCells = 8e7;

/// Lists members, each cut down to the budget or else left out. Costs are core-seconds by fixed formulas.
class Cook {
 public:
  Cook(const Survey& survey, bool is_fast)
      : survey_(survey),
        is_fast_(is_fast),
        is_folded_(survey.rows <= kMostRowsToFold),
        rows_(static_cast<double>(survey.rows)),
        budget_(is_fast ? 4 : 40),
        fits_(is_folded_ ? static_cast<double>(inner_fold_count(is_fast)) : 1) {}

  void string_svm(std::string name, const std::string& kernel, std::vector<std::string> degrees) {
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

  void rbf_svm(std::string name, const std::string& features) {
    add_svm(
        {std::move(name), fmt::format("features = {}\nscale = 'standard'\n", features), {}, kMostRowsToFold},
        "'rbf'");
  }

  void logistic(std::string name, const std::string& features, double columns, bool scales) {
    const std::vector<std::string> strengths{"0.0001", "0.0003", "0.001", "0.003", "0.01",
                                             "0.03",   "0.1",    "0.3",   "1"};
    const double rows = std::min(rows_, kMostCells / columns);
    add({std::move(name),
         fmt::format(
             "features = {}\nscale = '{}'\nclassifier = {{ method = 'logistic', c = $c, tol = 0.001 }}",
             features, scales ? "standard" : "none"),
         {{"c", strengths}},
         static_cast<std::size_t>(rows),
         2e-8 * fits_ * outputs() * rows * columns});
  }

  /// Each split draws `share` of the columns.
  void boosting(std::string name, const std::string& features, double columns, double share) {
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

  void forest(std::string name, const std::string& features) {
    const double cost = 1.2e-4 * fits_ * rows_;
    if (is_fast_ || cost > budget_) return;
    add({std::move(name),
         fmt::format("features = {}\nclassifier = {{ method = 'extra_trees', min_samples_leaf = 2 }}",
                     features),
         {},
         0,
         cost});
  }

  /// `base_cost` is that of one epoch over one position of one record.
  void network(std::string name, const std::string& layers, double base_cost, double most_epochs,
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

  std::vector<Recipe> finish() && { return std::move(recipes_); }

 private:
  [[nodiscard]] double outputs() const {
    return survey_.classes == 2 ? 1 : static_cast<double>(survey_.classes);
  }

  void add_svm(Recipe recipe, const std::string& kernel) {
    if (survey_.classes > kMostSvmClasses) return;
    recipe.pipeline += fmt::format(
        "classifier = {{ method = 'svm', kernel = {}, c = $c, multiclass = 'coupling', tol = 0.03 }}",
        kernel);
    recipe.dials.insert(recipe.dials.begin(), {"c", {"0.07", "0.2", "0.6", "2", "6", "20", "60"}});
    const double rows = std::min(rows_, static_cast<double>(recipe.most_rows));
    recipe.cost += 2e-9 * fits_ * rows * rows * (is_fast_ ? 1 : 5);
    add(std::move(recipe));
  }

  /// Only `auto` tunes, and only by folds. Otherwise each dial stays at its middle.
  void add(Recipe recipe) {
    for (Recipe::Dial& dial : recipe.dials) {
      if (is_fast_ || !is_folded_) dial.values = {dial.values[dial.values.size() / 2]};
    }
    recipes_.push_back(std::move(recipe));
  }

  const Survey& survey_;
  bool is_fast_;
  bool is_folded_;
  double rows_;
  double budget_;  // For one member on one training set.
  double fits_;    // Of a member at one setting, in whole training sets.
  std::vector<Recipe> recipes_;
};

/// Words of each length up to `longest`, as far as the shortest record allows.
std::string words(const Survey& survey, std::size_t longest, std::string_view more = "") {
  const Indices lengths = all_indices(std::min(survey.shortest, longest) + 1);
  return fmt::format("{{ method = 'kmer', k = [{}]{} }}", fmt::join(std::span(lengths).subspan(1), ", "),
                     more);
}

std::string pooling(const Survey& survey) {
  return fmt::format(", canonical = {}", survey.pools_strands);
}

std::string spectrum(const Survey& survey, int k) {
  return fmt::format("{{ method = 'spectrum', k = {}{} }}", k, pooling(survey));
}

void add_kernels(const Survey& survey, bool is_fast, Cook& cook) {
  const std::vector<std::string> low{"1", "2", "3"};
  // On more rows, networks and trees learn positions better than a kernel does from a sample.
  if (survey.is_aligned && survey.rows > 25'000) return;
  if (survey.is_aligned) {
    cook.string_svm(
        "positions-and-words",
        fmt::format(
            "{{ method = 'sum', weights = [0.6, 0.25, 0.15], kernels = [{{ method = 'weighted_degree', "
            "degree = 5, shift = {} }}, {{ method = 'spectrum', k = 3 }}, {{ method = 'spectrum', k = 5 }}] "
            "}}",
            std::min<std::size_t>(is_fast ? 2 : 8, survey.median_length / 8)),
        {"1", "2", "3", "4"});
  } else {
    cook.string_svm("long-words", spectrum(survey, 9), {"1"});
    cook.rbf_svm("composition", fmt::format("[{}, 'composition']", words(survey, 3, pooling(survey))));
  }
  if (survey.is_coding && survey.shortest >= 3)
    cook.rbf_svm("codons",
                 "['codon', { method = 'codon', measure = 'rscu' }, { method = 'z_curve', phased = true }, "
                 "'composition']");
  if (is_fast || survey.mean_length > 300) cook.string_svm("medium-words", spectrum(survey, 6), low);
  if (is_fast) return;
  if (survey.is_aligned) cook.string_svm("positions", "{ method = 'weighted_degree', degree = 3 }", low);
  if (survey.is_aligned || survey.mean_length <= 300)
    cook.string_svm("near-positions", "{ method = 'gapped_kmer', l = 6, k = 3, shift = 5 }", low);
  if (survey.mean_length <= 1000)
    cook.string_svm("gapped-words",
                    fmt::format("{{ method = 'gapped_kmer', l = 10, k = 6{} }}", pooling(survey)), low);
  cook.string_svm("short-words", spectrum(survey, 4), {"1", "2", "4", "8", "16"});
}

void add_positional(const Survey& survey, bool is_fast, Cook& cook) {
  constexpr std::size_t kWindow = 5;
  const auto length = static_cast<double>(survey.median_length);
  const auto at_length = [&](std::string_view keys) {
    return fmt::format("{{ {}, length = {} }}", keys, survey.median_length);
  };
  const std::string counts = words(survey, 4, ", normalize = false");
  const std::string bases = at_length("method = 'one_hot'");
  const std::string pairs = at_length("method = 'one_hot', k = 2");
  const bool is_large = survey.rows > kMostRowsToFold;
  const bool suits_pairs = survey.median_length >= kWindow && survey.median_length <= 300;
  if (suits_pairs && !is_large)
    cook.logistic("linear-positions", fmt::format("[{}, {}, {}]", counts, bases, pairs), 340 + 20 * length,
                  false);
  if (suits_pairs && !(is_large && is_fast)) {
    cook.boosting("boosted-positions",
                  fmt::format("[{}, {}, {}, {}]", counts, bases, pairs,
                              at_length(fmt::format("method = 'window_shares', window = {}", kWindow))),
                  340 + 24 * length, std::min(0.1, 80 / (340 + 24 * length)));
  }
  if (is_large || !suits_pairs)
    cook.boosting("boosted-bases", fmt::format("[{}, {}]", words(survey, 3, ", normalize = false"), bases),
                  84 + 4 * length, 0.1);
}

void add_networks(const Survey& survey, bool is_fast, Cook& cook) {
  const auto convolution = [](int filters, int width) {
    return fmt::format("{{ type = 'conv', filters = {}, width = {}, padding = 'same' }}, 'relu'", filters,
                       width);
  };
  const std::string dropout = "{ type = 'dropout', rate = 0.2 }";
  const std::string dense = "{ type = 'dense', units = 48 }, 'relu'";
  const bool is_large = survey.rows > kMostRowsToFold;
  if (survey.is_aligned && (is_large || !is_fast)) {
    cook.network("network",
                 fmt::format("{0}, {{ type = 'max_pool', width = 4 }}, {1}, {2}, {1}", convolution(64, 9),
                             dropout, dense),
                 2.1e-7,
                 is_fast    ? 4
                 : is_large ? 15
                            : 10,
                 false);
  }
  if (survey.is_aligned && is_large && !is_fast) {
    cook.network(
        "deep-network",
        fmt::format("{0}, 'max_pool', {{ type = 'dropout', rate = 0.1 }}, {1}, 'max_pool', {2}, {3}, {2}",
                    convolution(48, 7), convolution(48, 5), dropout, dense),
        4.3e-7, 15, false);
  }
  if (is_large && (!is_fast || survey.pools_strands || !survey.is_aligned)) {
    cook.network("motif-network", fmt::format("{}, 'global_max_pool', {}", convolution(64, 15), dense),
                 1.2e-7, is_fast ? 4 : 10, survey.pools_strands);
  }
}

}  // namespace

std::vector<Recipe> recipes_for(const Survey& survey, bool is_fast, bool has_own_features) {
  Cook cook(survey, is_fast);
  if (has_own_features) {
    // Their number is not known before they are fitted.
    constexpr double kColumns = 100;
    cook.logistic("own-linear", "'own'", kColumns, true);
    cook.rbf_svm("own-rbf", "'own'");
    cook.boosting("own-boosted", "'own'", kColumns, 0.2);
    cook.forest("own-forest", "'own'");
  }
  if (survey.shortest == 0) return std::move(cook).finish();

  const std::string frequencies = fmt::format("{}, 'composition'", words(survey, 4, pooling(survey)));
  cook.logistic("linear-words", fmt::format("[{}]", frequencies), 345, true);
  if (survey.is_aligned) {
    add_positional(survey, is_fast, cook);
  } else {
    const std::string features =
        fmt::format("[{}{}]", frequencies, survey.is_coding && survey.shortest >= 3 ? ", 'codon'" : "");
    cook.boosting("boosted-words", features, 400, 0.06);
    cook.forest("forest-words", features);
  }
  add_kernels(survey, is_fast, cook);
  add_networks(survey, is_fast, cook);
  return std::move(cook).finish();
}

Digest recipes_identity() {
  Digest identity = digest_of(kPresetVersion);
  const std::vector<std::string> used{
      "kmer",        "one_hot",  "window_shares",   "composition", "codon",
      "z_curve",     "standard", "logistic",        "svm",         "gradient_boosting",
      "extra_trees", "cnn",      "weighted_degree", "gapped_kmer", "spectrum",
      "sum",         "power"};
  for (const std::string& name : used)
    identity = identity.with(std::ranges::find(all_methods(), name, &Method::name)->version);
  return identity;
}

}  // namespace seqsweep
