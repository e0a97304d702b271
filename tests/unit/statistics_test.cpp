#include "analysis/statistics.hpp"

#include <fstream>

#include "base/text.hpp"
#include "support.hpp"

namespace seqsweep {
namespace {

TEST(Wilcoxon, AgreesWithSciPy) {
  std::ifstream cases(SEQSWEEP_TEST_FIXTURES "/wilcoxon.csv");
  std::size_t count = 0;
  for (std::string line; std::getline(cases, line);) {
    if (line.starts_with('#')) continue;
    std::vector<double> numbers;
    for (const std::string& cell : split(line, ',')) numbers.push_back(std::stod(cell));
    for (int side = 0; side < 3; ++side) {
      const double p = wilcoxon_p(std::span(numbers).subspan(3), static_cast<Alternative>(side));
      EXPECT_THAT(p, testing::NanSensitiveDoubleNear(numbers[side], 1e-12)) << line;
    }
    ++count;
  }
  EXPECT_GT(count, 50);
}

TEST(Holm, StepsDownAndSkipsWhatIsUndefined) {
  EXPECT_THAT(holm_adjusted(std::array{0.04, std::nan(""), 0.01, 0.03, 0.6}),
              testing::Pointwise(testing::NanSensitiveDoubleEq(), {0.09, std::nan(""), 0.04, 0.09, 0.6}));
}

}  // namespace
}  // namespace seqsweep
