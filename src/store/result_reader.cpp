#include <algorithm>

#include "store/store_file.hpp"
#include "store/tables.hpp"
#include "store/trial_scores.hpp"

namespace seqsweep {
namespace {

using tables::read_rows;

class FoldReader {
 public:
  FoldReader(const hdf5::Group& file, const Manifest& manifest, Detail detail)
      : file_(file), manifest_(manifest) {
    read_rows<tables::Results>(file, [&](auto trial, auto repeat, auto fold, auto feature_count) {
      const Manifest::Trial& entry = manifest.trials.at(trial);
      ids_.push_back(manifest.fold_id(entry, repeat, fold));
      folds_.emplace_back().findings.feature_count = feature_count;
      class_counts_.push_back(manifest.data_of(entry).class_names.size());
    });
    if (detail == Detail::everything ||
        std::ranges::any_of(manifest.protocols, &Manifest::Protocol::is_single_pass))
      read_predictions();
    read_metrics();
    read_grids();
    read_findings();
  }

  void move_into(Results& results) && {
    for (const Digest& id : ids_) {
      results.add_fold(id, std::move(folds_.front()));
      folds_.pop_front();
    }
  }

 private:
  void read_predictions() {
    const std::vector<double> scores = file_.open_group(tables::Predictions::kName).read<double>("scores");
    std::size_t width = 0;
    for (const Manifest::Data& data : manifest_.data) width = std::max(width, data.class_names.size());
    std::size_t next = 0;
    read_rows<tables::Predictions>(file_, [&](auto result, auto /*row*/, auto /*label*/, auto predicted) {
      Prediction& prediction = folds_.at(result).prediction;
      prediction.classes.push_back(predicted);
      prediction.scores.classes = class_counts_[result];
      for (std::size_t label = 0; label < prediction.scores.classes; ++label)
        prediction.scores.values.push_back(scores.at(next + label));
      next += width;
    });
  }

  void read_metrics() {
    std::unordered_map<Digest, std::size_t> index_of;
    for (std::size_t index = 0; index < ids_.size(); ++index) index_of[ids_[index]] = index;
    FoldResult* current = nullptr;
    read_rows<tables::Metrics>(
        file_, [&](auto trial, auto repeat, auto fold, const std::string& name, auto value) {
          if (fold == ScoredUnit::kPooled) return;
          if (current == nullptr || name == "accuracy") {
            // Pipelines that are defined alike share a fold, and each has its own rows here.
            const std::size_t likely_count = current == nullptr ? 0 : current->metrics.size();
            current = &folds_[index_of.at(manifest_.fold_id(manifest_.trials.at(trial), repeat, fold))];
            current->metrics.clear();
            current->metrics.reserve(likely_count);
          }
          current->metrics.push_back(value);
        });
  }

  void read_grids() {
    read_rows<tables::Grid>(file_, [&](auto result, auto /*cell*/, auto score) {
      folds_.at(result).grid.push_back({score, {}});
    });
    read_rows<tables::Winners>(file_, [&](auto result, auto cell, auto& refit) {
      folds_.at(result).winner = cell;
      folds_[result].refit = Digest::from_hex(refit);
    });
    read_rows<tables::Failures>(file_, [&](auto result, auto cell, auto& message) {
      (cell < 0 ? folds_.at(result).failure : folds_.at(result).grid.at(cell).failure) = message;
    });
  }

  void read_findings() {
    read_rows<tables::Selected>(file_,
                                [&](auto result, auto member, auto& selector, auto position, auto& feature) {
                                  auto& selected = folds_.at(result).findings.selected;
                                  if (position == 0 || selected.empty())
                                    selected.push_back({selector, {}, member});
                                  selected.back().features.push_back(std::move(feature));
                                });
    read_rows<tables::Curves>(file_, [&](auto result, auto member, auto& name, auto step, auto value) {
      auto& curves = folds_.at(result).findings.curves;
      if (step == 0 || curves.empty()) curves.push_back({name, {}, member});
      curves.back().values.push_back(value);
    });
  }

  const hdf5::Group& file_;
  const Manifest& manifest_;
  std::deque<FoldResult> folds_;
  std::vector<std::size_t> class_counts_;
  std::vector<Digest> ids_;
};

void read_provenance(const hdf5::Group& file, Results& results) {
  read_rows<tables::Runs>(file, [&](auto&... cells) { results.runs.push_back({cells...}); });
  read_rows<tables::Timings>(file, [&](auto trial, auto repeat, auto fold, auto& task, auto&... cells) {
    const auto stage = static_cast<Task::Stage>(std::ranges::find(kStageNames, task) - kStageNames.begin());
    results.timings.push_back(
        {results.manifest.fold_id(results.manifest.trials.at(trial), repeat, fold), stage, cells...});
  });
}

void read_parts(const hdf5::Group& file, Results& results) {
  const std::vector<std::uint8_t> stored = file.open_group(tables::Parts::kName).read<std::uint8_t>("bytes");
  const Bytes bytes(stored.begin(), stored.end());
  std::size_t next = 0;
  read_rows<tables::Parts>(file, [&](auto& task, auto& fold, auto failed, auto size) {
    results.add_part(Digest::from_hex(task),
                     {Digest::from_hex(fold), {failed != 0, bytes.substr(next, size)}});
    next += size;
  });
}

}  // namespace

void read_results(const hdf5::Group& file, Results& results, Detail detail) {
  FoldReader(file, results.manifest, detail).move_into(results);
  read_provenance(file, results);
  read_parts(file, results);
}

}  // namespace seqsweep
