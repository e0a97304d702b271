#include <array>

#include "methods/encoders/words.hpp"
#include "seqsweep/encoder.hpp"

namespace seqsweep {
namespace {

class OneHot : public Encoder {
 public:
  explicit OneHot(const Parameters& parameters)
      : Encoder(parameters),
        k_(parameters.count("k")),
        is_binary_(parameters.is("code", "binary")),
        is_two_bit_(is_binary_ || parameters.is("code", "two_bit")) {
    if (k_ > 1 && parameters.is("code", "statlog"))
      throw parameters.at("k").error("one_hot with k above 1 cannot take code = \"statlog\".");
    width_ = is_two_bit_ ? 2 * k_ : word_count(k_) - (parameters.is("code", "statlog") ? 1 : 0);
  }

  [[nodiscard]] std::size_t shortest_record() const override { return k_; }
  [[nodiscard]] std::size_t channels() const override { return width_; }

  [[nodiscard]] Layout layout(Lengths lengths) const override {
    return {(lengths.longest - k_ + 1) * width_, k_ > 3 && !is_two_bit_ ? Storage::sparse : Storage::bits};
  }

  void fill(const SequenceSet& sequences, FeatureData& matrix) const override {
    const std::size_t width = width_;
    const std::uint64_t pairs = is_binary_ ? 0b11'10'01'00U : 0b01'11'10'00U;  // Of T, G, C and A.
    for (std::size_t row = 0; row < sequences.size(); ++row) {
      std::uint64_t* bits = matrix.bits.data() + row * matrix.stride;
      const auto set_bit = [bits](std::size_t column, bool is_set) {
        bits[column / 64] |= std::uint64_t{is_set} << column % 64;
      };
      if (matrix.storage == Storage::sparse) {
        for_each_word(sequences[row], k_, [&matrix, row, width](std::size_t position, std::uint64_t word) {
          matrix.put(row, position * width + word, 1);
        });
      } else if (is_two_bit_) {
        for_each_word(sequences[row], k_, [set_bit, width, pairs](std::size_t position, std::uint64_t word) {
          for (std::size_t bit = 0; bit < width; bit += 2) {
            const std::uint64_t code = pairs >> 2 * (word >> (width - 2 - bit) & 3);
            set_bit(position * width + bit, (code & 2) != 0);
            set_bit(position * width + bit + 1, (code & 1) != 0);
          }
        });
      } else {
        for_each_word(sequences[row], k_, [set_bit, width](std::size_t position, std::uint64_t word) {
          set_bit(position * width + std::min(word, width - 1), word < width);
        });
      }
    }
  }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    const std::array bases_with_bit = is_binary_ ? std::array{"GT", "CT"} : std::array{"CG", "GT"};
    return fmt::format("{}@{}",
                       is_two_bit_
                           ? fmt::format("{:.>{}}[{}]", "", column % width_ / 2, bases_with_bit[column % 2])
                           : spell_word(column % width_, k_),
                       column / width_ + 1);
  }

 private:
  std::size_t k_;
  bool is_binary_;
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
              Parameter::choice("code", {"four", "statlog", "two_bit", "binary"},
                                "`four` has a bit for each of A, C, G, T. `statlog` has A = 100, C = 010, G "
                                "= 001, T = 000. "
                                "`two_bit` has A = 00, T = 01, C = 10, G = 11. `binary` has A = 00, C = 01, "
                                "G = 10, T = 11."),
              Parameter::integer("k", 1, "Word length. Code `statlog` takes only 1.").between(1, 8),
          },
      .make = construct<OneHot>,
  };
}

}  // namespace seqsweep
