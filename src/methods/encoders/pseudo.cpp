// Chou's pseudo compositions, and their correlation tiers alone.

#include "methods/encoders/properties.hpp"
#include "methods/encoders/row_encoder.hpp"

namespace seqsweep {
namespace {

/// For each distance up to `lambda`, the mean of a term over the pairs of words that far apart.
class Tiers {
 public:
  explicit Tiers(const Parameters& parameters)
      : table_(parameters.at("properties")),
        lambda_(parameters.count("lambda")),
        is_series_(parameters.is("correlation", "series")),
        width_(table_.no_word() + 1),
        terms_(per_tier() * width_ * width_) {
    for (std::size_t a = 0; a < table_.no_word(); ++a) {
      for (std::size_t b = 0; b < table_.no_word(); ++b) {
        for (std::size_t property = 0; property < table_.size(); ++property) {
          const double x = table_[a][property];
          const double y = table_[b][property];
          terms_[((is_series_ ? property : 0) * width_ + a) * width_ + b] +=
              is_series_ ? x * y : (x - y) * (x - y) / static_cast<double>(table_.size());
        }
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return lambda_ * per_tier(); }
  [[nodiscard]] std::size_t shortest_record() const { return lambda_ + table_.word_length(); }

  [[nodiscard]] std::string name(std::size_t index) const {
    return fmt::format("tier{}{}", index / per_tier() + 1,
                       is_series_ ? ":" + table_.name(index % per_tier()) : "");
  }

  void compute(Bases bases, std::span<double> tiers) const {
    const std::vector<std::uint16_t> words = table_.words_of(bases);
    const bool has_gaps = has_ambiguous(bases);
    for (std::size_t lag = 1; lag <= lambda_; ++lag) {
      const auto sum_over_pairs = [&](auto term) {
        return std::transform_reduce(words.begin(), words.end() - static_cast<std::ptrdiff_t>(lag),
                                     &words[lag], 0.0, std::plus(), term);
      };
      const std::span<double> tier = tiers.subspan((lag - 1) * per_tier(), per_tier());
      for (std::size_t i = 0; i < tier.size(); ++i) {
        tier[i] = sum_over_pairs([terms = &terms_[i * width_ * width_], width = width_](
                                     std::size_t a, std::size_t b) { return terms[a * width + b]; });
      }
      const auto is_whole = [&](std::size_t a, std::size_t b) {
        return std::max(a, b) < table_.no_word() ? 1.0 : 0.0;
      };
      divide(tier, has_gaps ? sum_over_pairs(is_whole) : static_cast<double>(words.size() - lag));
    }
  }

 private:
  [[nodiscard]] std::size_t per_tier() const { return is_series_ ? table_.size() : 1; }

  PropertyTable table_;
  std::size_t lambda_;
  bool is_series_;
  std::size_t width_;
  std::vector<double> terms_;
};

class PseudoComposition : public RowEncoder {
 public:
  explicit PseudoComposition(const Parameters& parameters)
      : RowEncoder(parameters),
        tiers_(parameters),
        k_(parameters.has("k") ? parameters.count("k") : 0),
        words_(k_ > 0 ? word_count(k_) : 0),
        weight_(parameters.real_or("weight", 0)) {}

  [[nodiscard]] std::size_t shortest_record() const override {
    return std::max(k_, tiers_.shortest_record());
  }
  [[nodiscard]] std::size_t columns(std::size_t /*length*/) const override { return words_ + tiers_.size(); }
  [[nodiscard]] double cost_per_base() const override {
    return 3e-9 + 5e-10 * static_cast<double>(tiers_.size());
  }

  void encode_row(Bases bases, std::span<double> row) const override {
    const std::span<double> tiers = row.subspan(words_);
    tiers_.compute(bases, tiers);
    if (k_ == 0) return;
    divide(row.first(words_), count_words(bases, k_, row));
    for (double& tier : tiers) tier *= weight_;
    divide(row, std::accumulate(tiers.begin(), tiers.end(), 1.0));
  }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    const std::string name = column < words_ ? spell_word(column, k_) : tiers_.name(column - words_);
    return k_ > 0 ? "pse:" + name : name;
  }

 private:
  Tiers tiers_;
  std::size_t k_;  // Zero for the tiers alone.
  std::size_t words_;
  double weight_;
};

Method tier_method(std::string name, std::string summary, std::string citation, const char* table, int k) {
  Method method{.name = std::move(name),
                .kind = "encoder",
                .summary = std::move(summary),
                .citation = std::move(citation),
                .make = construct<PseudoComposition>};
  if (k > 0) {
    method.parameters = {
        Parameter::integer("k", k, "The length of the words that are counted.").between(1, 8),
        Parameter::real("weight", 0.05, "Of the tiers, against the frequencies.").at_least(0)};
  }
  method.parameters.insert(
      method.parameters.end(),
      {Parameter::integer("lambda", 3, "The number of tiers.").between(1, 10'000),
       PropertyTable::parameter(table),
       Parameter::choice(
           "correlation", {"parallel", "series"},
           "A tier is the mean squared difference over all properties, or one mean product for each.")});
  return method;
}

constexpr const char* kPseKnc = "Chen, Lei, Jin, Lin and Chou 2014, Analytical Biochemistry 456:53";

}  // namespace

Method pse_knc_method() {
  return tier_method(
      "pse_knc",
      "Word frequencies, and then the weighted tiers of `pse_correlation`, all divided by their sum.",
      kPseKnc, "di_ilearn", 3);
}

Method pse_dnc_method() {
  return tier_method("pse_dnc", "`pse_knc` on dinucleotides.", kPseKnc, "di_ilearn", 2);
}

Method pse_tnc_method() {
  return tier_method("pse_tnc", "`pse_knc` with the properties of trinucleotides.", kPseKnc, "tri_ilearn", 3);
}

Method pse_correlation_method() {
  return tier_method("pse_correlation",
                     "For each distance, how the properties of words that far apart differ.",
                     "Li et al. 2014, doi:10.1186/1471-2105-15-340", "di_li2014", 0);
}

}  // namespace seqsweep
