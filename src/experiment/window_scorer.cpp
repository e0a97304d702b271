#include "experiment/window_scorer.hpp"

#include <algorithm>

#include "methods/encoders/words.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {

WindowScorer::WindowScorer(const Predictor& predictor, std::size_t window)
    : predictor_(predictor), window_(window) {
  try {
    std::ignore = predict_each(std::vector<std::uint8_t>(window), Indices{0});
  } catch (const InputError&) {
    throw InputError("the model cannot take windows of {} bases. It was trained on {}{}.", window,
                     predictor.had_one_length ? "" : "a median of ", predictor.length);
  }
  form_ = predictor.model->linear_form();
}

Prediction WindowScorer::predict(Bases stretch, IndexSpan starts) const {
  return form_ ? form_->finish(slide(*form_, stretch, starts)) : predict_each(stretch, starts);
}

// With running sums of the words' weights, a window is one subtraction for each word length.
Scores WindowScorer::slide(const LinearForm& form, Bases stretch, IndexSpan starts) const {
  Scores values(starts.size(), form.functions.size());
  std::vector<double> sums;
  for (std::size_t index = 0; index < form.functions.size(); ++index) {
    for (std::size_t i = 0; i < starts.size(); ++i) values[i][index] = form.functions[index].offset;
    for (const LinearTerms::Words& words : form.functions[index].words) {
      sums.assign(stretch.size() + 1, 0);
      for_each_word(stretch, words.length,
                    [&](std::size_t start, std::uint64_t word) { sums[start + 1] = words.weights[word]; });
      std::partial_sum(sums.begin(), sums.end(), sums.begin());
      const std::size_t count = window_ + 1 - words.length;
      const double scale = words.takes_shares ? 1 / static_cast<double>(count) : 1;
      for (std::size_t i = 0; i < starts.size(); ++i)
        values[i][index] += scale * (sums[starts[i] + count] - sums[starts[i]]);
    }
  }
  return values;
}

Prediction WindowScorer::predict_each(Bases stretch, IndexSpan starts) const {
  constexpr std::size_t kBatch = 512;
  Prediction all{Scores(0, predictor_.class_names.size()), {}};
  for_each_batch(starts, kBatch, [&](std::size_t /*first*/, IndexSpan batch) {
    SequenceSet windows;
    for (const std::size_t start : batch) {
      const Bases window = stretch.subspan(start, window_);
      windows.bases.insert(windows.bases.end(), window.begin(), window.end());
      windows.end_record({});
    }
    const FeatureMatrix no_table(FeatureData(Storage::bits, windows.size(), 0));
    const Prediction part = predictor_.predict({Sequences(std::move(windows)), no_table});
    all.scores.values.insert(all.scores.values.end(), part.scores.values.begin(), part.scores.values.end());
    all.classes.insert(all.classes.end(), part.classes.begin(), part.classes.end());
  });
  return all;
}

Indices clean_windows(Bases stretch, std::size_t window, std::size_t step) {
  Indices starts;
  std::size_t next_ambiguous = 0;
  for (std::size_t start = 0; start + window <= stretch.size(); start += step) {
    if (start == 0 || next_ambiguous < start)
      next_ambiguous = std::ranges::find_if(stretch.subspan(start), is_ambiguous) - stretch.begin();
    if (next_ambiguous >= start + window) starts.push_back(static_cast<std::uint32_t>(start));
  }
  return starts;
}

}  // namespace seqsweep
