// Each string kernel against its definition, spelt out with strings.

#include "methods/kernels/string_kernel.hpp"

#include <map>

#include "data/copy_records.hpp"
#include "seqsweep/registry.hpp"
#include "support.hpp"

namespace seqsweep {
namespace {

using Definition = std::function<double(const std::string&, const std::string&)>;
using Counts = std::map<std::string, double>;

/// More than a panel of them, of many lengths. Half are close to the first, so that long runs match.
std::vector<std::string> sample(std::size_t longest) {
  Random random(Seed{longest});
  std::vector<std::string> texts{"", std::string(longest, 'A'), std::string(longest - 1, 'A'), "N", "C"};
  for (std::size_t i = 0; i < longest; ++i) texts[0] += "ACGT"[random.below(4)];
  while (texts.size() < (longest < 100 ? 70 : 7)) {
    std::string text = texts[0].substr(random.below(3), 1 + random.below(longest));
    const std::size_t rarity = texts.size() % 2 == 0 ? 1 : 25;
    for (char& letter : text) letter = random.below(rarity) == 0 ? "ACGTACGTACGTN"[random.below(13)] : letter;
    texts.push_back(text);
  }
  return texts;
}

Sequences as_sequences(const std::vector<std::string>& texts) {
  SequenceSet set;
  for (const std::string& text : texts) {
    for (const char letter : text) set.bases.push_back(kBaseLetters.find(letter));
    set.end_record("");
  }
  return Sequences(std::move(set));
}

std::vector<float> values_of(const std::string& kernel, const Sequences& references,
                             const Sequences& queries) {
  std::vector<float> values;
  string_rows(resolve_method("kernel", toml(kernel)), references, queries)
      .for_each_query([&](std::size_t /*query*/, const float* row) {
        values.insert(values.end(), row, row + references.size());
      });
  return values;
}

std::string reversed_complement(const std::string& text) {
  std::string other(text.rbegin(), text.rend());
  for (char& letter : other) letter = "TGCAN"[std::string_view("ACGTN").find(letter)];
  return other;
}

/// Every window of `length` letters, with each choice of all but `read` of them left blank.
Counts gapped_words(const std::string& text, std::size_t length, int read) {
  Counts counts;
  for (unsigned kept = 0; kept < 1U << length; ++kept) {
    for (std::size_t start = 0; std::popcount(kept) == read && start + length <= text.size(); ++start) {
      std::string word = text.substr(start, length);
      for (std::size_t i = 0; i < length; ++i) word[i] = (kept >> i & 1) != 0 ? word[i] : '.';
      if (word.find('N') == std::string::npos) ++counts[word];
    }
  }
  return counts;
}

Definition gapped_product(std::size_t length, int read) {
  return [=, known = std::map<std::string, Counts>()](const std::string& a, const std::string& b) mutable {
    for (const std::string& text : {a, b}) {
      if (!known.contains(text)) known[text] = gapped_words(text, length, read);
    }
    const Counts& others = known[b];
    double sum = 0;
    for (const auto& [word, count] : known[a]) sum += others.contains(word) ? count * others.at(word) : 0;
    return sum;
  };
}

/// `shared(a, b)` compares what starts at two places, and is weighted by how far apart those are.
Definition shifted(int most_shift, const Definition& shared) {
  return [=](const std::string& a, const std::string& b) {
    double sum = 0;
    for (int i = 0; i < std::ssize(a); ++i) {
      for (int j = std::max(0, i - most_shift); j <= i + most_shift && j < std::ssize(b); ++j)
        sum += shared(a.substr(i, 30), b.substr(j, 30)) * (i == j ? 1 : 0.5 / (std::abs(i - j) + 1));
    }
    return sum;
  };
}

Definition weighted_degree(std::size_t degree, int most_shift) {
  return shifted(most_shift, [=](const std::string& a, const std::string& b) {
    double sum = 0;
    for (std::size_t k = 1;
         k <= std::min({degree, a.size(), b.size()}) && a[k - 1] == b[k - 1] && a[k - 1] != 'N'; ++k)
      sum += 2.0 * static_cast<double>(degree - k + 1) / static_cast<double>(degree * (degree + 1));
    return sum;
  });
}

Definition normalized(const Definition& plain) {
  return [=](const std::string& a, const std::string& b) {
    const double own = plain(a, a) * plain(b, b);
    return own > 0 ? plain(a, b) / std::sqrt(own) : 0;
  };
}

class StringKernels : public ForEachKernel {
 protected:
  /// `tolerance` is relative. Shared pairs and those measured on demand must have the same bits.
  static void check(const std::string& kernel, std::size_t longest, double tolerance,
                    const Definition& definition) {
    SCOPED_TRACE(kernel);
    const std::vector<std::string> texts = sample(longest);
    const Sequences sequences = as_sequences(texts);
    const std::vector<float> values = values_of(kernel, sequences, sequences);
    ASSERT_EQ(values_of(kernel, sequences, Sequences(copy_sequences(sequences))), values);
    for (std::size_t pair = 0; pair < values.size(); pair += texts.size() > 10 ? 11 : 1) {
      const std::string& a = texts[pair / texts.size()];
      const std::string& b = texts[pair % texts.size()];
      const auto expected = static_cast<float>(definition(a, b));
      ASSERT_NEAR(values[pair], expected, tolerance * expected) << a << " " << b;
    }
  }
};

TEST_P(StringKernels, GappedKmersAreCountedExactly) {
  for (const auto [length, read, longest] :
       {std::array{10, 6, 16}, {6, 3, 40}, {1, 1, 20}, {15, 14, 40}, {12, 9, 17}, {11, 7, 14}, {4, 2, 600}}) {
    check(fmt::format("{{ method = 'gapped_kmer', l = {}, k = {}, normalize = false }}", length, read),
          longest, 0, gapped_product(length, read));
  }
}

TEST_P(StringKernels, CanonicalGappedKmersAddTheOtherStrand) {
  const Definition both = [plain = gapped_product(5, 3)](const std::string& a, const std::string& b) {
    return plain(a, b) + plain(a, reversed_complement(b));
  };
  check("{ method = 'gapped_kmer', l = 5, k = 3, canonical = true, normalize = false }", 30, 0, both);
  check("{ method = 'gapped_kmer', l = 5, k = 3, canonical = true }", 20, 2e-7, normalized(both));
}

TEST_P(StringKernels, ShiftedGappedKmersWeighByDistance) {
  check("{ method = 'gapped_kmer', l = 4, k = 2, shift = 2, normalize = false }", 20, 2e-7,
        shifted(2, [plain = gapped_product(4, 2)](const std::string& a, const std::string& b) {
          return plain(a.substr(0, 4), b.substr(0, 4));
        }));
}

TEST_P(StringKernels, WeightedDegreeIsItsDefinitionToTheLastDigit) {
  for (const auto [degree, shift, longest] :
       {std::array{1, 0, 30}, {3, 0, 600}, {6, 4, 40}, {20, 1, 80}, {30, 50, 45}}) {
    check(fmt::format("{{ method = 'weighted_degree', degree = {}, shift = {}, normalize = false }}", degree,
                      shift),
          longest, 1.2e-7, weighted_degree(degree, shift));
  }
}

TEST_P(StringKernels, TheSpectrumCountsWholeWords) {
  for (const int k : {1, 3, 8})
    check(fmt::format("{{ method = 'spectrum', k = {}, normalize = false }}", k), 60, 0,
          gapped_product(k, k));
}

TEST_P(StringKernels, SumsAndPowersNest) {
  const Definition positions = normalized(weighted_degree(3, 0));
  const Definition words = normalized(gapped_product(2, 2));
  check(
      "{ method = 'power', degree = 3, coef0 = 1, kernel = { method = 'sum', weights = [2, 0.5], kernels = ["
      "{ method = 'power', kernel = 'weighted_degree' }, { method = 'spectrum', k = 2 }] } }",
      30, 2e-6, [&](const std::string& a, const std::string& b) {
        return std::pow((2 * std::pow(positions(a, b), 2) + 0.5 * words(a, b) + 1) / 2, 3);
      });
}

INSTANTIATE_TEST_SUITE_P(Kernels, StringKernels, testing::ValuesIn(available_kernels()));

}  // namespace
}  // namespace seqsweep
