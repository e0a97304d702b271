#include <array>

#include "methods/encoders/row_encoder.hpp"

namespace seqsweep {
namespace {

/// The word with the same letters in alphabetical order.
std::size_t sorted_word(std::size_t word, std::size_t length) {
  std::string letters = spell_word(word, length);
  std::ranges::sort(letters);
  return std::accumulate(letters.begin(), letters.end(), std::size_t{0},
                         [](std::size_t code, char letter) { return 4 * code + kBaseLetters.find(letter); });
}

class MutualInformation : public RowEncoder {
 public:
  explicit MutualInformation(const Parameters& parameters) : RowEncoder(parameters) {
    for (std::size_t length = 1; length <= 3; ++length) {
      for (std::size_t word = 0; word < word_count(length); ++word) {
        sorted_[length][word] = sorted_word(word, length);
        if (length > 1 && sorted_[length][word] == word) words_.emplace_back(word, length);
      }
    }
  }

  [[nodiscard]] std::size_t shortest_record() const override { return 3; }
  [[nodiscard]] std::size_t columns(std::size_t /*length*/) const override { return words_.size(); }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return "mmi:" + spell_word(words_[column].first, words_[column].second);
  }

  void encode_row(Bases bases, std::span<double> row) const override {
    std::array<std::array<double, 64>, 4> shares{};
    for (std::size_t length = 1; length <= 3; ++length) {
      std::array<double, 64> counts{};
      const double windows = std::max(count_words(bases, length, counts), 1.0);
      for (std::size_t word = 0; word < word_count(length); ++word)
        shares[length][sorted_[length][word]] += counts[word] / windows;
    }
    const auto pair = [&](std::size_t a, std::size_t b) { return shares[2][4 * a + b]; };
    const auto x_log_x = [](double part, double whole) {
      return part > 0 ? part / whole * std::log(part / whole) : 0;
    };
    std::array<double, 16> information{};
    for (std::size_t column = 0; column < words_.size(); ++column) {
      const auto [word, length] = words_[column];
      const std::size_t b = word / 4 % 4;
      const std::size_t c = word % 4;
      if (length == 2) {
        const double by_chance = shares[1][b] * shares[1][c];
        row[column] = information[word] = by_chance * x_log_x(pair(b, c), by_chance);
      } else {
        const double given_both = pair(b, c) > 0 ? x_log_x(shares[3][word], pair(b, c)) : 0;
        row[column] = information[word / 4] + x_log_x(pair(word / 16, c), shares[1][c]) - given_both;
      }
    }
  }

 private:
  std::array<std::array<std::size_t, 64>, 4> sorted_{};
  std::vector<std::pair<std::size_t, std::size_t>> words_;  // And their lengths.
};

}  // namespace

Method mmi_method() {
  return {
      .name = "mmi",
      .kind = "encoder",
      .summary =
          "The mutual information of neighbouring bases, for the 10 unordered pairs and 20 unordered "
          "triples.",
      .make = construct<MutualInformation>,
  };
}

}  // namespace seqsweep
