#include "analysis/model_chain.hpp"

#include <algorithm>

#include "analysis/csv.hpp"
#include "seqsweep/error.hpp"

namespace seqsweep {

void ModelChain::add(Predictor predictor, const std::string& label) {
  if (!links_.empty() && predictor.table_columns != links_.front().predictor.table_columns)
    throw InputError("the model for class '{}' was trained on other columns than the first one.", label);
  std::vector<std::string> names = predictor.class_names;
  for (std::string& name : names) {
    const auto has_name = [&](const Link& link) { return std::ranges::count(link.names, name) > 0; };
    if (std::ranges::any_of(links_, has_name)) name = fmt::format("{}/{}", label, name);
  }
  links_.push_back({std::move(predictor), label, std::move(names)});
}

std::vector<const Predictor*> ModelChain::predictors() const {
  std::vector<const Predictor*> all;
  for (const Link& link : links_) all.push_back(&link.predictor);
  return all;
}

std::vector<std::string> ModelChain::outcomes() const {
  std::vector<std::string> names;
  for (const Link& link : links_) {
    std::erase(names, link.takes);
    names.insert(names.end(), link.names.begin(), link.names.end());
  }
  return names;
}

std::string ModelChain::csv_header() const {
  CsvText csv;
  csv.add("id", "predicted");
  for (const Link& link : links_) {
    for (const std::string& name : link.names) csv.add("score:" + name);
  }
  csv.end_row();
  return std::move(csv.text());
}

std::string ModelChain::csv_rows(const Records& records) const {
  std::vector<std::string_view> predicted(records.size());
  std::vector<Scores> scores;
  std::vector<std::vector<std::span<const double>>> scores_of_row;
  scores.reserve(links_.size());
  for (const Link& link : links_) {
    const Indices rows =
        indices_where(records.size(), [&](std::size_t row) { return predicted[row] == link.takes; });
    Prediction prediction = rows.empty() ? Prediction() : link.predictor.predict(records.take_rows(rows));
    const Scores& own = scores.emplace_back(std::move(prediction.scores));
    auto& by_row = scores_of_row.emplace_back(records.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      predicted[rows[i]] = link.names[prediction.classes[i]];
      by_row[rows[i]] = own[i];
    }
  }
  CsvText csv;
  for (std::size_t row = 0; row < records.size(); ++row) {
    csv.add(records.sequences.set().ids[row], predicted[row]);
    for (std::size_t link = 0; link < links_.size(); ++link) {
      for (const double score : scores_of_row[link][row]) csv.add(score);
      for (std::size_t i = scores_of_row[link][row].size(); i < links_[link].names.size(); ++i) csv.add("");
    }
    csv.end_row();
  }
  return std::move(csv.text());
}

}  // namespace seqsweep
