// Figures that follow from the counts of a sequence's short words.

#include <array>

#include "methods/encoders/properties.hpp"
#include "methods/encoders/row_encoder.hpp"

namespace seqsweep {
namespace {

std::vector<std::string> figure_names() {
  return {"gc", "gc_skew", "at_skew", "at_gc_ratio", "length"};
}

class Composition : public RowEncoder {
 public:
  explicit Composition(const Parameters& parameters) : RowEncoder(parameters) {
    const std::vector<std::string> names = figure_names();
    for (const std::string& name : parameters.texts("values"))
      figures_.push_back(std::ranges::find(names, name) - names.begin());
  }

  [[nodiscard]] std::size_t columns(std::size_t /*length*/) const override { return figures_.size(); }
  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return figure_names()[figures_[column]];
  }

  void encode_row(Bases bases, std::span<double> row) const override {
    const auto count = [&](std::uint8_t base) { return static_cast<double>(count_base(bases, base)); };
    const auto [a, c, g, t] = std::array{count(0), count(1), count(2), count(3)};
    const auto ratio = [](double part, double whole) { return part / std::max(whole, 1.0); };
    const std::array all{ratio(g + c, a + c + g + t), ratio(g - c, g + c), ratio(a - t, a + t),
                         ratio(a + t, g + c), static_cast<double>(bases.size())};
    for (std::size_t column = 0; column < row.size(); ++column) row[column] = all[figures_[column]];
  }

 private:
  /// In runs whose sums fit a byte, so that a vector takes as many bases as it has bytes.
  static std::size_t count_base(Bases bases, std::uint8_t wanted) {
    std::size_t count = 0;
    for (std::size_t first = 0; first < bases.size(); first += 240) {
      std::uint8_t in_run = 0;
      for (const std::uint8_t base : bases.subspan(first, std::min<std::size_t>(240, bases.size() - first)))
        in_run += base == wanted ? 1 : 0;
      count += in_run;
    }
    return count;
  }

  std::vector<std::size_t> figures_;
};

/// Counts of the words of one length by reading frame, and the number of windows.
double count_by_phase(Bases bases, std::size_t length, std::size_t phases, std::vector<double>& counts) {
  counts.assign(phases * word_count(length), 0);
  if (phases == 1) return count_words(bases, length, counts);
  for_each_word(bases, length, [&](std::size_t start, std::uint64_t word) {
    ++counts[start % 3 * word_count(length) + word];
  });
  return std::reduce(counts.begin(), counts.end());
}

class ZCurve : public RowEncoder {
 public:
  explicit ZCurve(const Parameters& parameters)
      : RowEncoder(parameters),
        prefix_(parameters.count("prefix")),
        phases_(parameters.flag("phased") ? 3 : 1),
        normalize_(parameters.flag("normalize")) {}

  [[nodiscard]] std::size_t shortest_record() const override { return prefix_ + 1; }
  [[nodiscard]] std::size_t columns(std::size_t /*length*/) const override {
    return 3 * phases_ * word_count(prefix_);
  }

  void encode_row(Bases bases, std::span<double> row) const override {
    std::vector<double> counts;
    const double windows = count_by_phase(bases, prefix_ + 1, phases_, counts);
    for (std::size_t triple = 0; triple < row.size() / 3; ++triple) {
      const double* last = &counts[4 * (triple % phases_ * word_count(prefix_) + triple / phases_)];
      const auto [a, c, g, t] = std::array{last[0], last[1], last[2], last[3]};
      std::ranges::copy(std::array{a + g - c - t, a + c - g - t, a + t - c - g}, &row[3 * triple]);
    }
    if (normalize_) divide(row, windows);
  }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return fmt::format("z_curve:{}{}{}", spell_word(column / 3 / phases_, prefix_), "xyz"[column % 3],
                       phases_ > 1 ? fmt::format(":phase{}", column / 3 % 3 + 1) : "");
  }

 private:
  std::size_t prefix_;
  std::size_t phases_;
  bool normalize_;
};

class Codon : public RowEncoder {
 public:
  explicit Codon(const Parameters& parameters)
      : RowEncoder(parameters),
        frame_(parameters.count("frame")),
        is_relative_(parameters.is("measure", "rscu")),
        allows_short_(parameters.has("allow_short") && parameters.flag("allow_short")) {}

  [[nodiscard]] std::size_t shortest_record() const override { return allows_short_ ? 1 : frame_ + 3; }
  [[nodiscard]] std::size_t columns(std::size_t /*length*/) const override { return 64; }
  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return "codon:" + spell_word(column, 3);
  }

  void encode_row(Bases bases, std::span<double> row) const override {
    for (std::size_t start = frame_; start + 3 <= bases.size(); start += 3) {
      if (!is_ambiguous(bases[start] | bases[start + 1] | bases[start + 2]))
        ++row[16 * bases[start] + 4 * bases[start + 1] + bases[start + 2]];
    }
    if (!is_relative_) return divide(row, std::reduce(row.begin(), row.end()));
    constexpr std::string_view kAminoAcids =
        "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF";
    std::array<double, 128> uses{};
    std::array<double, 128> synonyms{};
    for (std::size_t codon = 0; codon < 64; ++codon) {
      uses[kAminoAcids[codon]] += row[codon];
      ++synonyms[kAminoAcids[codon]];
    }
    for (std::size_t codon = 0; codon < 64; ++codon)
      row[codon] *= synonyms[kAminoAcids[codon]] / std::max(uses[kAminoAcids[codon]], 1.0);
  }

 private:
  std::size_t frame_;
  bool is_relative_;
  bool allows_short_;
};

class WeightedKmer : public RowEncoder {
 public:
  explicit WeightedKmer(const Parameters& parameters) : RowEncoder(parameters), weights_(64) {
    const PropertyTable eiip("eiip");
    for (std::size_t word = 0; word < 64; ++word)
      weights_[word] = eiip[word / 16][0] + eiip[word / 4 % 4][0] + eiip[word % 4][0];
  }

  [[nodiscard]] std::size_t shortest_record() const override { return 3; }
  [[nodiscard]] std::size_t columns(std::size_t /*length*/) const override { return 64; }
  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return "eiip:" + spell_word(column, 3);
  }

  void encode_row(Bases bases, std::span<double> row) const override {
    divide(row, count_words(bases, 3, row));
    std::ranges::transform(row, weights_, row.begin(), std::multiplies());
  }

 private:
  std::vector<double> weights_;
};

}  // namespace

Method composition_method() {
  return {
      .name = "composition",
      .kind = "encoder",
      .summary =
          "The GC share, (G - C) / (G + C), (A - T) / (A + T), (A + T) / (G + C), and the length. A divisor "
          "of zero is taken as one.",
      .parameters = {Parameter::choice("values", figure_names(), "Which of them.")
                         .list()
                         .with_default(Value::list({"gc", "gc_skew", "at_skew", "at_gc_ratio", "length"}))},
      .make = construct<Composition>,
  };
}

Method z_curve_method() {
  return {
      .name = "z_curve",
      .kind = "encoder",
      .summary = "The three contrasts x = A + G - C - T, y = A + C - G - T and z = A + T - C - G.",
      .citation = "Gao and Zhang 2004, Bioinformatics 20:673",
      .parameters =
          {Parameter::integer("prefix", 0, "Count separately after each word of this length.").between(0, 6),
           Parameter::flag("phased", false, "Count separately in each reading frame."),
           Parameter::flag("normalize", true, "Divide by the number of windows counted.")},
      .make = construct<ZCurve>,
  };
}

Method codon_method() {
  return {
      .name = "codon",
      .kind = "encoder",
      .summary = "The use of the 64 codons in one reading frame.",
      .parameters = {Parameter::integer("frame", 0, "Bases before the first codon.").between(0, 2),
                     Parameter::choice(
                         "measure", {"frequency", "rscu"},
                         "The share of all codons, or the use relative to synonyms in the standard code."),
                     Parameter::flag("allow_short", false,
                                     "A record without a codon gets zeros. By default it is refused.")
                         .with_default({})
                         .optional()},
      .make = construct<Codon>,
  };
}

Method pse_eiip_method() {
  return {
      .name = "pse_eiip",
      .kind = "encoder",
      .summary =
          "Each trinucleotide's frequency, times the sum of its bases' electron-ion interaction "
          "pseudopotentials.",
      .make = construct<WeightedKmer>,
  };
}

}  // namespace seqsweep
