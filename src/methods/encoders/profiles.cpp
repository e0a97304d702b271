// Real values at each position of a sequence.

#include <array>

#include "methods/encoders/properties.hpp"
#include "methods/encoders/row_encoder.hpp"

namespace seqsweep {
namespace {

class PropertyProfile : public RowEncoder {
 public:
  explicit PropertyProfile(const Parameters& parameters)
      : RowEncoder(parameters), table_(parameters.at("properties")) {}

  [[nodiscard]] std::size_t shortest_record() const override { return table_.word_length(); }
  [[nodiscard]] std::size_t channels() const override { return table_.size(); }
  [[nodiscard]] std::size_t columns(std::size_t length) const override {
    return (length + 1 - table_.word_length()) * table_.size();
  }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return fmt::format("{}@{}", table_.name(column % table_.size()), column / table_.size() + 1);
  }

  void encode_row(Bases bases, std::span<double> row) const override {
    const std::size_t width = table_.size();
    for (std::size_t property = 0; property < width; ++property) {
      for_each_word(
          bases, table_.word_length(),
          [values = table_[0] + property, target = &row[property], width](
              std::size_t start, std::uint64_t word) { target[start * width] = values[word * width]; });
    }
  }

 private:
  PropertyTable table_;
};

class WindowShares : public RowEncoder {
 public:
  explicit WindowShares(const Parameters& parameters)
      : RowEncoder(parameters), window_(parameters.count("window")) {}

  [[nodiscard]] std::size_t shortest_record() const override { return window_; }
  [[nodiscard]] std::size_t channels() const override { return 4; }
  [[nodiscard]] std::size_t columns(std::size_t length) const override { return 4 * (length + 1 - window_); }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return fmt::format("{}@{}-{}", kBaseLetters[column % 4], column / 4 + 1, column / 4 + window_);
  }

  void encode_row(Bases bases, std::span<double> row) const override {
    std::array<int, kBaseLetters.size()> counts{};
    for (std::size_t end = 0; end < bases.size(); ++end) {
      ++counts[bases[end]];
      if (end + 1 < window_) continue;
      const std::size_t start = end + 1 - window_;
      const double share = 1.0 / std::max(counts[0] + counts[1] + counts[2] + counts[3], 1);
      for (std::size_t base = 0; base < 4; ++base) row[4 * start + base] = counts[base] * share;
      --counts[bases[start]];
    }
  }

 private:
  std::size_t window_;
};

class RunningShare : public RowEncoder {
 public:
  using RowEncoder::RowEncoder;

  [[nodiscard]] std::size_t columns(std::size_t length) const override { return length; }
  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return fmt::format("running_share@{}", column + 1);
  }

  void encode_row(Bases bases, std::span<double> row) const override {
    std::array<int, 4> counts{};
    double seen = 0;
    for_each_word(bases, 1,
                  [&](std::size_t position, std::uint64_t base) { row[position] = ++counts[base] / ++seen; });
  }
};

}  // namespace

Method profile_method() {
  return {
      .name = "profile",
      .kind = "encoder",
      .summary = "The properties of the base, or word, at each position. An ambiguous one has zeros.",
      .capabilities = {.positional = true},
      .parameters = {PropertyTable::parameter("eiip")},
      .make = construct<PropertyProfile>,
  };
}

Method window_shares_method() {
  return {
      .name = "window_shares",
      .kind = "encoder",
      .summary = "The share of each base in a window that slides along the sequence.",
      .capabilities = {.positional = true},
      .parameters = {Parameter::integer("window", 5, "Its width.").at_least(1)},
      .make = construct<WindowShares>,
  };
}

Method running_share_method() {
  return {
      .name = "running_share",
      .kind = "encoder",
      .summary = "At each position, the share of the bases so far that equal the one there.",
      .capabilities = {.positional = true},
      .make = construct<RunningShare>,
  };
}

}  // namespace seqsweep
