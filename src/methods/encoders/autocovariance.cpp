#include "methods/encoders/properties.hpp"
#include "methods/encoders/row_encoder.hpp"
#include "numeric/products.hpp"

namespace seqsweep {
namespace {

class Autocovariance : public RowEncoder {
 public:
  explicit Autocovariance(const Parameters& parameters)
      : RowEncoder(parameters), table_(parameters.at("properties")), lags_(parameters.count("lag")) {
    for (std::size_t a = 0; a < table_.size() && !parameters.is("terms", "cross"); ++a)
      pairs_.emplace_back(a, a);
    for (std::size_t a = 0; a < table_.size() && !parameters.is("terms", "auto"); ++a) {
      for (std::size_t b = a + 1; b < table_.size(); ++b) pairs_.insert(pairs_.end(), {{a, b}, {b, a}});
    }
    if (pairs_.empty()) throw parameters.at("terms").error("cross terms need two properties or more.");
  }

  [[nodiscard]] std::size_t shortest_record() const override { return lags_ + table_.word_length(); }
  [[nodiscard]] std::size_t columns(std::size_t /*length*/) const override { return pairs_.size() * lags_; }
  [[nodiscard]] double cost_per_base() const override { return 3e-10 * static_cast<double>(columns(0)); }

  void encode_row(Bases bases, std::span<double> row) const override {
    const std::vector<std::uint16_t> words = table_.words_of(bases);
    const std::size_t length = words.size();
    // By property, centred, with zeros at ambiguous windows. A last series marks the others with ones.
    std::vector<double> series((table_.size() + 1) * length);
    const std::span<double> is_whole = std::span(series).last(length);
    std::ranges::transform(words, is_whole.begin(),
                           [&](std::size_t word) { return word < table_.no_word() ? 1.0 : 0.0; });
    const double whole = std::max(std::reduce(is_whole.begin(), is_whole.end()), 1.0);
    for (std::size_t property = 0; property < table_.size(); ++property) {
      const std::span<double> values = std::span(series).subspan(property * length, length);
      std::ranges::transform(words, values.begin(), [&](std::size_t word) { return table_[word][property]; });
      const double mean = std::reduce(values.begin(), values.end()) / whole;
      for (std::size_t i = 0; i < length; ++i) values[i] -= mean * is_whole[i];
    }
    for (std::size_t lag = 1; lag <= lags_; ++lag) {
      const auto product = [&](std::size_t a, std::size_t b) {
        return dot({&series[a * length], length - lag}, {&series[b * length + lag], length - lag});
      };
      const double count = std::max(product(table_.size(), table_.size()), 1.0);
      for (std::size_t i = 0; i < pairs_.size(); ++i)
        row[i * lags_ + lag - 1] = product(pairs_[i].first, pairs_[i].second) / count;
    }
  }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    const auto [a, b] = pairs_[column / lags_];
    return fmt::format("{}~{}:lag{}", table_.name(a), table_.name(b), column % lags_ + 1);
  }

 private:
  PropertyTable table_;
  std::size_t lags_;
  std::vector<std::pair<std::size_t, std::size_t>> pairs_;
};

}  // namespace

Method autocovariance_method() {
  return {
      .name = "autocovariance",
      .kind = "encoder",
      .summary = "Covariances along the sequence between the properties of words some distance apart.",
      .citation = "Dong, Zhou and Guan 2009, Bioinformatics 25:2655",
      .parameters =
          {
              PropertyTable::parameter("di_ilearn"),
              Parameter::integer("lag", 3, "Distances from 1 to this.").between(1, 10'000),
              Parameter::choice("terms", {"auto", "cross", "both"},
                                "Each property with itself, with each other one, or both."),
          },
      .make = construct<Autocovariance>,
  };
}

}  // namespace seqsweep
