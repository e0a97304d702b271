#include <map>
#include <set>

#include "base/task_scope.hpp"
#include "methods/embedding/descent.hpp"
#include "methods/embedding/training.hpp"
#include "seqsweep/classifier.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/step.hpp"
#include "support.hpp"

namespace seqsweep {
namespace {

std::vector<std::uint8_t> bases_of(std::string_view letters) {
  std::vector<std::uint8_t> bases;
  for (const char letter : letters) bases.push_back(kBaseLetters.find(letter));
  return bases;
}

Parameters encoder(const std::string& keys) {
  return Parameters(resolve_method("encoder", toml(fmt::format(R"({{ method = "fasttext", {} }})", keys))));
}

/// Random records of 40 bases. Class c has `motifs[c]` somewhere in each.
Dataset with_motifs(std::size_t rows, const std::vector<std::string>& motifs) {
  Dataset data = random_dataset(rows, 1, motifs.size(), Storage::bits, 1);
  Random random(Seed{2});
  SequenceSet set;
  for (const std::uint32_t label : data.labels) {
    std::vector<std::uint8_t> bases(40);
    for (std::uint8_t& base : bases) base = random.below(4);
    std::ranges::copy(bases_of(motifs[label]), bases.begin() + random.below(30));
    set.bases.insert(set.bases.end(), bases.begin(), bases.end());
    set.end_record("");
  }
  data.records.sequences = Sequences(set);
  return data;
}

double accuracy_from(std::size_t first, const Indices& predicted, const Indices& labels) {
  double right = 0;
  for (std::size_t row = first; row < predicted.size(); ++row) right += predicted[row] == labels[row] ? 1 : 0;
  return right / static_cast<double>(predicted.size() - first);
}

TEST(Tokenizer, CountsWordsGramsAndSubwordsAsFastTextDoes) {
  const auto counts = [](const Tokenizer& tokenizer, std::string_view letters) {
    TokenKeys keys;
    tokenizer.read_sentence(bases_of(letters), keys);
    return std::pair(keys.size(), std::set(keys.begin(), keys.end()).size());
  };
  using Counts = std::pair<std::size_t, std::size_t>;
  // A C A C and the end; AC CA AC C$; ACA CAC AC$.
  EXPECT_EQ(counts({1, 1, 3}, "ACAC"), Counts(12, 9));
  EXPECT_EQ(counts({3, 3, 2}, "ACGACGTT"), Counts(5, 4));
  EXPECT_EQ(counts({3, 1, 5}, "AC"), Counts(1, 1));
  // The word, the end, <AA AAA AAA AA> and <AAA AAAA AAA>.
  EXPECT_EQ(counts({4, 1, 1, 3, 4}, "AAAA"), Counts(9, 8));
}

using Embeddings = ForEachKernel;

// The published update, on a plain table of vectors.
TEST_P(Embeddings, FullRankFollowsThePlainArithmetic) {
  constexpr std::size_t kDimension = 11;
  const Dataset data = with_motifs(12, {"AAAA", "CCCC", "GTGT"});
  const EmbeddingSettings settings(encoder(R"(dim = 11, rank = "all", lr = 2)"), 3);
  Embedding embedding{settings.tokenizer, {}, 5, kDimension, kDimension, {}};
  Bags bags(embedding);
  std::vector<TokenKeys> sentences(data.size());
  std::map<std::uint64_t, std::vector<float>> vectors;
  for (std::size_t row = 0; row < data.size(); ++row) {
    settings.tokenizer.read_sentence(data.records.sequences[row], sentences[row]);
    bags.add(sentences[row]);
    for (const std::uint64_t key : sentences[row]) {
      vectors[key].resize(padded(kDimension));
      embedding.write_trained_start({key}, vectors[key].data());
    }
  }
  const auto mean_of = [&](std::size_t row, std::size_t i) {
    double sum = 0;
    for (const std::uint64_t key : sentences[row]) sum += vectors[key][i];
    return sum / static_cast<double>(sentences[row].size());
  };
  EmbeddingDescent descent(bags, settings, std::vector(3, 4.0), {});
  std::array<std::array<double, kDimension>, 3> outputs{};
  for (std::uint32_t step = 0; step < 600; ++step) {
    const std::uint32_t row = step % 12;
    descent.step({&row, 1}, data.labels[row], step / 600.0);
    std::array<double, kDimension> hidden{};
    for (std::size_t i = 0; i < kDimension; ++i) hidden[i] = mean_of(row, i);
    std::array<double, 3> odds{};
    for (std::size_t label = 0; label < 3; ++label)
      odds[label] = std::exp(std::inner_product(hidden.begin(), hidden.end(), outputs[label].begin(), 0.0));
    for (std::size_t label = 0; label < 3; ++label) {
      const double truth = label == data.labels[row] ? 1 : 0;
      const double pull = 2 * (1 - step / 600.0) * (truth - odds[label] / (odds[0] + odds[1] + odds[2]));
      for (std::size_t i = 0; i < kDimension; ++i) {
        for (const std::uint64_t key : sentences[row])
          vectors[key][i] +=
              static_cast<float>(pull * outputs[label][i] / static_cast<double>(sentences[row].size()));
        outputs[label][i] += pull * hidden[i];
      }
    }
  }
  embedding.learnt = descent.learnt;
  ASSERT_GT(std::ranges::max(embedding.learnt), 0.1);
  const FeatureMatrix embedded = embedding.embed(data.records.sequences);
  for (std::size_t row = 0; row < data.size(); ++row) {
    for (std::size_t i = 0; i < kDimension; ++i) ASSERT_NEAR(embedded.at(row, i), mean_of(row, i), 1e-3);
  }
}

TEST_P(Embeddings, EveryLossFindsMotifs) {
  const Dataset data = with_motifs(600, {"ACGTTGCA", "TTTAAACC", "GGCGCGAT"});
  for (const char* keys : {R"(loss = "softmax")", R"(loss = "ns")", R"(loss = "hs")",
                           R"(rank = "all", dim = 20)", "k = 5, levels = 1, maxn = 4"}) {
    const ModelPointer model =
        make<Classifier>(toml(fmt::format(R"({{ method = "fasttext", lr = 0.5, epoch = 60, {} }})", keys)))
            ->fit(view_of(data, 450), {});
    EXPECT_GT(accuracy_from(450, model->predict(data.records).classes, data.labels), 0.9) << keys;
  }
}

TEST(Embedding, CrossFittingHidesARowsOwnLabel) {
  const Dataset data = with_motifs(400, {"", ""});
  const auto readable = [&](const char* folds) {
    const Value table = encoder(fmt::format("levels = 9, dim = 8, lr = 1, cross_fit = {}", folds)).table();
    const TrainingView embedded = make<Step>(table, "encoder")->fit(view_of(data, 400), {}).output;
    const ModelPointer model = make<Classifier>("lda")->fit(embedded.take_rows(all_indices(200)), {});
    return accuracy_from(200, model->predict(embedded.records).classes, data.labels);
  };
  EXPECT_GT(readable(R"("none")"), 0.95);
  EXPECT_LT(readable("5"), 0.6);
}

TEST(Embedding, ALevelIsTheSameBesideOthers) {
  const Dataset data = with_motifs(60, {"AAAA", "CCCC"});
  const auto features = [&](const char* levels) {
    clear_cache();
    return make<Step>(encoder(fmt::format("dim = 4, levels = {}", levels)).table(), "encoder")
        ->fit(view_of(data, 60), {3})
        .output.features();
  };
  EXPECT_EQ(features("[2, 3]").take_columns(Indices{4, 5, 6, 7}).fingerprint(), features("3").fingerprint());
}

TEST(Embedding, WordsThatShareContextsComeClose) {
  // Each record uses A and C only, or G and T only.
  Dataset data = with_motifs(100, {"", ""});
  SequenceSet set = data.records.sequences.set();
  for (std::size_t i = 0; i < set.bases.size(); ++i)
    set.bases[i] = set.bases[i] % 2 + 2 * data.labels[i / 40];
  data.records.sequences = Sequences(set);
  SequenceSet words;
  for (const char* word : {"AAC", "CCA", "GTG"}) {
    std::ranges::copy(bases_of(word), std::back_inserter(words.bases));
    words.end_record(word);
  }
  for (const char* model : {"skipgram", "cbow"}) {
    for (const char* loss : {"ns", "hs", "softmax"}) {
      const Parameters parameters = encoder(fmt::format(
          R"(model = "{}", loss = "{}", k = 3, stride = 3, dim = 16, t = 1, maxn = 4)", model, loss));
      const FeatureMatrix vectors =
          fit_level(parameters, 1, view_of(data, 100), {})->embedding->embed(Sequences(words));
      std::array<double, 3> cosines{};
      for (std::size_t i = 0; i < 3 * 16; ++i)
        cosines[i / 16] += vectors.at(0, i % 16) * vectors.at(i / 16, i % 16);
      EXPECT_NEAR(cosines[0], 1, 1e-5);
      EXPECT_GT(cosines[1], cosines[2] + 0.3) << model << ' ' << loss;
    }
  }
}

/// Saves at every step, and keeps what was saved at one of them.
struct Interrupter : TaskHost {
  std::size_t saves = 0;
  Bytes kept;

  [[nodiscard]] double seconds_between_saves(std::size_t /*bytes*/) const override { return 0; }
  void save(const Bytes& progress) override {
    if (++saves == 7) kept = progress;
  }
};

TEST(Checkpoints, NetworksAndEmbeddingsGoOnWithTheSameBits) {
  const Dataset data = random_dataset(60, 12, 2, Storage::reals, 1);
  for (const char* table : {R"({ method = "cnn", max_iter = 12, batch_size = 7, early_stopping = true })",
                            R"({ method = "fasttext", epoch = 12, loss = "ns" })"}) {
    const auto scores_under = [&](Interrupter& host, const Bytes& progress) {
      clear_cache();
      const TaskScope scope(host, progress);
      return make<Classifier>(toml(table))->fit(view_of(data, 60), {})->score(data.records).values;
    };
    Interrupter whole;
    Interrupter resumed;
    const std::vector<double> expected = scores_under(whole, {});
    EXPECT_EQ(scores_under(resumed, whole.kept), expected) << table;
    EXPECT_EQ(resumed.saves, whole.saves - 7) << table;
  }
}

INSTANTIATE_TEST_SUITE_P(Kernels, Embeddings, testing::ValuesIn(available_kernels()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace seqsweep
