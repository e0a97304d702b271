#include <algorithm>
#include <cmath>

#include "experiment/metrics.hpp"
#include "store/selection_summary.hpp"
#include "store/store_file.hpp"
#include "store/table_stream.hpp"
#include "store/trial_scores.hpp"

namespace seqsweep {
namespace {

using tables::add_row;

/// The tables that have rows for each finished fold.
class FoldTables {
 public:
  explicit FoldTables(const Manifest& manifest) : manifest_(manifest) {
    for (const Manifest::Data& data : manifest.data)
      score_columns_ = std::max(score_columns_, data.class_names.size());
  }

  void add(std::size_t trial, std::size_t repeat, std::size_t index, const FoldResult& fold) {
    const std::size_t result = results_.trial.size();
    add_row(results_, trial, repeat, index, fold.findings.feature_count);
    if (!fold.failure.empty()) add_row(failures_, result, -1, fold.failure);
    add_predictions(result, manifest_.trials[trial], repeat, index, fold.prediction);
    for (std::size_t cell = 0; cell < fold.grid.size(); ++cell) {
      add_row(grid_, result, cell, fold.grid[cell].score);
      if (!fold.grid[cell].failure.empty()) add_row(failures_, result, cell, fold.grid[cell].failure);
    }
    if (!fold.grid.empty()) add_row(winners_, result, fold.winner, fold.refit.hex());
    for (const Findings::Selected& selected : fold.findings.selected) {
      for (std::size_t i = 0; i < selected.features.size(); ++i)
        add_row(selected_, result, selected.member, selected.selector, i, selected.features[i]);
    }
    for (const Findings::Curve& curve : fold.findings.curves) {
      for (std::size_t step = 0; step < curve.values.size(); ++step)
        add_row(curves_, result, curve.member, curve.name, step, curve.values[step]);
    }
  }

  void write(const hdf5::Group& file) && {
    tables::write(file, std::move(results_));
    tables::write(file, std::move(failures_));
    tables::write(file, std::move(predictions_)).write("scores", scores_, score_columns_);
    tables::write(file, std::move(grid_));
    tables::write(file, std::move(winners_));
    tables::write(file, std::move(selected_));
    tables::write(file, std::move(curves_));
  }

 private:
  void add_predictions(std::size_t result, const Manifest::Trial& trial, std::size_t repeat, std::size_t fold,
                       const Prediction& prediction) {
    const Indices& rows = manifest_.protocol_of(trial).test_rows[repeat][fold];
    const Indices& labels = manifest_.data_of(trial).labels;
    for (std::size_t i = 0; i < prediction.classes.size(); ++i) {
      add_row(predictions_, result, rows[i], labels[rows[i]], prediction.classes[i]);
      scores_.insert(scores_.end(), prediction.scores[i].begin(), prediction.scores[i].end());
      scores_.resize(predictions_.row.size() * score_columns_, std::nan(""));
    }
  }

  const Manifest& manifest_;
  std::size_t score_columns_ = 0;
  tables::Results results_;
  tables::Failures failures_;
  tables::Predictions predictions_;
  std::vector<double> scores_;
  tables::Grid grid_;
  tables::Winners winners_;
  tables::Selected selected_;
  tables::Curves curves_;
};

void write_metrics(const hdf5::Group& file, const Results& results) {
  std::size_t width = 1;
  for (const Manifest::Data& data : results.manifest.data) {
    for (const std::string& name : metric_names(data.class_names)) width = std::max(width, name.size());
  }
  tables::Stream<tables::Metrics> metrics(file, width);
  for (std::size_t index = 0; index < results.manifest.trials.size(); ++index) {
    const Manifest::Trial& trial = results.manifest.trials[index];
    const std::vector<std::string> names = metric_names(results.manifest.data_of(trial).class_names);
    for (const ScoredUnit& unit : trial_scores(results, trial).units) {
      for (std::size_t i = 0; i < unit.metrics.size(); ++i)
        metrics.add_row(index, unit.repeat, unit.fold, names[i], unit.metrics[i]);
    }
  }
  std::move(metrics).finish();
}

void write_selection_summaries(const hdf5::Group& file, const Results& results) {
  tables::Frequencies frequencies;
  tables::Overlaps overlaps;
  for (std::size_t trial = 0; trial < results.manifest.trials.size(); ++trial) {
    for (const SelectionSummary& summary : summarize_selections(results, results.manifest.trials[trial])) {
      add_row(overlaps, trial, summary.selector, summary.fits, summary.mean_size, summary.mean_shared);
      for (const auto& [feature, share] : summary.frequencies)
        add_row(frequencies, trial, summary.selector, feature, share);
    }
  }
  tables::write(file, std::move(frequencies));
  tables::write(file, std::move(overlaps));
}

void write_provenance(const hdf5::Group& file, const Results& results) {
  tables::Runs runs;
  for (const RunInfo& run : results.runs) {
    add_row(runs, run.number, run.started, run.version, run.commit, run.command, run.host, run.cpu, run.ranks,
            run.workers);
  }
  tables::write(file, std::move(runs));
  const auto places = results.manifest.fold_places();
  std::size_t width = std::string_view("member").size();
  for (const std::string& kernel : results.kernels()) width = std::max(width, kernel.size());
  tables::Stream<tables::Timings> timings(file, width);
  for (const Timing& timing : results.timings) {
    const auto found = places.find(timing.root);
    if (found == places.end()) continue;
    timings.add_row(found->second.trial, found->second.repeat, found->second.fold,
                    kStageNames[static_cast<std::size_t>(timing.stage)], timing.index, timing.run,
                    timing.worker, timing.start, timing.seconds, timing.kernel);
  }
  std::move(timings).finish();
}

void write_parts(const hdf5::Group& file, const Results& results) {
  tables::Stream<tables::Parts> parts(file, Digest().hex().size());
  std::vector<std::uint8_t> bytes;
  for (const auto& [id, part] : results.parts()) {
    parts.add_row(id.hex(), part.root.hex(), part.result.failed, part.result.bytes.size());
    bytes.insert(bytes.end(), part.result.bytes.begin(), part.result.bytes.end());
  }
  std::move(parts).finish().write("bytes", bytes);
}

}  // namespace

void write_results(const hdf5::Group& file, const Results& results) {
  const Manifest& manifest = results.manifest;
  FoldTables folds(manifest);
  for (std::size_t trial = 0; trial < manifest.trials.size(); ++trial) {
    manifest.for_each_fold(manifest.trials[trial], [&](std::size_t repeat, std::size_t index) {
      if (const FoldResult* fold = results.fold(manifest.trials[trial], repeat, index))
        folds.add(trial, repeat, index, *fold);
    });
  }
  std::move(folds).write(file);
  write_metrics(file, results);
  write_selection_summaries(file, results);
  write_provenance(file, results);
  write_parts(file, results);
}

}  // namespace seqsweep
