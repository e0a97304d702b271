// seqsweep with one more encoder. Jobs for this program can say features = "longest_run".

#include <seqsweep/encoder.hpp>
#include <seqsweep/program.hpp>
#include <seqsweep/registry.hpp>

#include <array>

namespace {

class LongestRun : public seqsweep::Encoder {
 public:
  explicit LongestRun(const seqsweep::Parameters& parameters)
      : Encoder(parameters), cap_(parameters.count("cap")) {}

  [[nodiscard]] Layout layout(Lengths /*lengths*/) const override { return {4, seqsweep::Storage::counts}; }

  void fill(const seqsweep::SequenceSet& sequences, seqsweep::FeatureData& matrix) const override {
    for (std::size_t row = 0; row < sequences.size(); ++row) {
      const seqsweep::Bases bases = sequences[row];
      std::array<std::size_t, seqsweep::kBaseLetters.size()> longest{};
      for (std::size_t i = 0, run = 0; i < bases.size(); ++i) {
        run = i > 0 && bases[i] == bases[i - 1] ? run + 1 : 1;
        longest[bases[i]] = std::max(longest[bases[i]], run);
      }
      for (std::size_t base = 0; base < 4; ++base)
        matrix.put(row, base, static_cast<float>(std::min(longest[base], cap_)));
    }
  }

  [[nodiscard]] std::string column_name(std::size_t column, std::size_t /*columns*/) const override {
    return fmt::format("run:{}", seqsweep::kBaseLetters[column]);
  }

 private:
  std::size_t cap_;
};

}  // namespace

int main(int count, char** arguments) {
  seqsweep::register_method({
      .name = "longest_run",
      .kind = "encoder",
      .summary = "The longest run of each base.",
      .parameters =
          {seqsweep::Parameter::integer("cap", 20, "A longer run counts as this long.").between(1, 1000)},
      .make = seqsweep::construct<LongestRun>,
  });
  return seqsweep::run_program(count, arguments);
}
