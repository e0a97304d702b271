#include <array>

#include "methods/encoders/words.hpp"
#include "seqsweep/encoder.hpp"

namespace seqsweep {
namespace {

class OneHot : public Encoder {
 public:
  explicit OneHot(const Parameters& parameters)
      : Encoder(parameters), k_(parameters.count("k")), is_two_bit_(parameters.is("code", "two_bit")) {
    if (k_ > 1 && !parameters.is("code", "four"))
      throw parameters.at("k").error("one_hot with k above 1 needs code = \"four\".");
    width_ = is_two_bit_ ? 2 : word_count(k_) - (parameters.is("code", "statlog") ? 1 : 0);
  }

  [[nodiscard]] std::size_t shortest_record() const override { return k_; }

  [[nodiscard]] Layout layout(Lengths lengths) const override {
    return {(lengths.longest - k_ + 1) * width_, k_ > 3 ? Storage::sparse : Storage::bits};
  }

  void fill(const SequenceSet& sequences, FeatureData& matrix) const override {
    for (std::size_t row = 0; row < sequences.size(); ++row) {
      std::uint64_t* bits = matrix.bits.data() + row * matrix.stride;
      const auto set_bit = [bits](std::size_t column, bool is_set) {
        bits[column / 64] |= std::uint64_t{is_set} << column % 64;
      };
      for_each_word(sequences[row], k_, [&, width = width_](std::size_t position, std::uint64_t word) {
        if (matrix.storage == Storage::sparse) {
          matrix.put(row, position * width + word, 1);
        } else if (is_two_bit_) {
          set_bit(2 * position, word - 1 < 2);
          set_bit(2 * position + 1, word >= 2);
        } else {
          set_bit(position * width + std::min(word, width - 1), word < width);
        }
      });
    }
  }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    constexpr std::array kTwoBitNames{"CG", "GT"};
    return fmt::format(
        "{}@{}",
        is_two_bit_ ? fmt::format("[{}]", kTwoBitNames[column % 2]) : spell_word(column % width_, k_),
        column / width_ + 1);
  }

 private:
  std::size_t k_;
  bool is_two_bit_;
  std::size_t width_;
};

}  // namespace

Method one_hot_method() {
  return {
      .name = "one_hot",
      .kind = "encoder",
      .summary =
          "Bits for the base, or word, at each position. An ambiguous base sets none. Columns are named like "
          "`G@31`, with positions from 1.",
      .capabilities = {.positional = true},
      .parameters =
          {
              Parameter::choice("code", {"four", "statlog", "two_bit"},
                                "`four` has a bit for each of A, C, G, T. `statlog` has A = 100, C = 010, G "
                                "= 001, T = 000. "
                                "`two_bit` has A = 00, T = 01, C = 10, G = 11."),
              Parameter::integer("k", 1, "Word length, with code `four`.").between(1, 8),
          },
      .make = construct<OneHot>,
  };
}

}  // namespace seqsweep
