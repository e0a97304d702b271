// The members of the presets. docs/presets.md has them as a table.

#include "experiment/preset/menu.hpp"

#include "experiment/preset/cook.hpp"
#include "experiment/preset/validation.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

/// Raise it with any change to the presets' results, which the kernels' cost estimates have a part in.
constexpr int kPresetVersion = 1;

/// Words of each length up to `longest`.
std::string words(std::size_t longest, std::string_view more) {
  const Indices lengths = all_indices(longest + 1);
  return fmt::format("{{ method = 'kmer', k = [{}], allow_short = true{} }}",
                     fmt::join(std::span(lengths).subspan(1), ", "), more);
}

constexpr std::string_view kCodons = "{ method = 'codon', allow_short = true }";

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
    cook.rbf_svm("composition", fmt::format("[{}, 'composition']", words(3, pooling(survey))));
  }
  if (survey.is_coding)
    cook.rbf_svm("codons", fmt::format("[{}, {{ method = 'codon', measure = 'rscu', allow_short = true }}, "
                                       "{{ method = 'z_curve', phased = true }}, 'composition']",
                                       kCodons));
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
  const std::string counts = words(4, ", normalize = false");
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
    cook.boosting("boosted-bases", fmt::format("[{}, {}]", words(3, ", normalize = false"), bases),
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
  if (survey.is_table) return std::move(cook).finish();

  const std::string frequencies = fmt::format("{}, 'composition'", words(4, pooling(survey)));
  cook.logistic("linear-words", fmt::format("[{}]", frequencies), 345, true);
  if (survey.is_aligned) {
    add_positional(survey, is_fast, cook);
  } else {
    const std::string features =
        survey.is_coding ? fmt::format("[{}, {}]", frequencies, kCodons) : fmt::format("[{}]", frequencies);
    cook.boosting("boosted-words", features, 400, 0.06);
    cook.forest("forest-words", features);
  }
  add_kernels(survey, is_fast, cook);
  add_networks(survey, is_fast, cook);
  return std::move(cook).finish();
}

Digest recipes_identity() {
  Digest identity = digest_of(kPresetVersion);
  const std::vector<std::string> used{"kmer",
                                      "one_hot",
                                      "window_shares",
                                      "composition",
                                      "codon",
                                      "z_curve",
                                      "standard",
                                      "logistic",
                                      "svm",
                                      "gradient_boosting",
                                      "extra_trees",
                                      "cnn",
                                      "weighted_degree",
                                      "gapped_kmer",
                                      "spectrum",
                                      "sum",
                                      "power",
                                      "table"};
  for (const std::string& name : used)
    identity = identity.with(std::ranges::find(all_methods(), name, &Method::name)->version);
  return identity;
}

}  // namespace seqsweep
