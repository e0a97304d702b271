#include "experiment/fold_work.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "experiment/metrics.hpp"
#include "experiment/outer_splits.hpp"
#include "experiment/preset/preset_models.hpp"
#include "experiment/preset/tuner.hpp"
#include "seqsweep/checkpoint.hpp"
#include "seqsweep/splitter.hpp"

namespace seqsweep {

FoldWork::FoldWork(const Experiment& experiment, const Task& task)
    : experiment_(experiment),
      task_(task),
      trial_(experiment.manifest.trials[task.trial]),
      protocol_(experiment.manifest.protocol_of(trial_)),
      data_(experiment.datasets[protocol_.data]),
      spec_(experiment.job.pipelines[trial_.pipeline]),
      test_rows_(protocol_.test_rows[task.repeat][task.fold]),
      tuning_(experiment.protocols[trial_.protocol].tuning),
      outer_folds_(experiment.job.evaluations[experiment.protocols[trial_.protocol].evaluation].folds),
      seed_(experiment.repeat_seed(task.repeat).child("fold", task.fold)) {}

TrainingView FoldWork::all_records() const {
  const std::size_t count = protocol_.scheme == "test_set" ? data_.size() : data_.training_count;
  return data_.training_view(all_indices(count), protocol_.groups);
}

TrainingView FoldWork::training_view() const {
  return data_.training_view(training_rows(data_, protocol_.groups, test_rows_), protocol_.groups);
}

Pipeline FoldWork::fitted_pipeline() const {
  Pipeline pipeline(spec_.cells[task_.cell].definition, tuning_);
  if (spec_.fit_on_all) pipeline.fit_steps_on(all_records(), Seed{experiment_.job.seed}.child("all"));
  return pipeline;
}

FoldResult FoldWork::predict(const Model& model, const Records& queries) const {
  FoldResult result;
  result.prediction = model.predict(queries);
  if (!std::ranges::all_of(result.prediction.scores.values,
                           [](double score) { return std::isfinite(score); })) {
    throw std::overflow_error("the classifier gave a score that is not a finite number; scale the features");
  }
  if (task_.stage != Task::Stage::cell) {
    model.describe([&](std::size_t column) { return data_.table_columns[column]; }, result.findings);
  }
  return result;
}

ModelPointer FoldWork::fit_one_member(const Pipeline& pipeline, const TrainingView& view,
                                      const FitOptions& options, std::size_t member) const {
  const std::vector<Indices> rows =
      pipeline.ensemble()->member_rows(view, outer_folds_, options.seed.child("members"));
  return pipeline.fit(view.take_rows(rows[member]), options.child("member", member));
}

ModelPointer FoldWork::fit_model() const {
  if (task_.stage != Task::Stage::member) return fitted_pipeline().fit(training_view(), {seed_});
  return fit_one_member(fitted_pipeline(), training_view(), {seed_}, task_.member);
}

FoldResult FoldWork::fit() const {
  return test(*fit_model());
}

FoldResult FoldWork::test(const Model& model) const {
  return predict(model, data_.records.take_rows(test_rows_));
}

Preset::Menu FoldWork::choose_members() const {
  return fitted_pipeline().preset()->choose(training_view(), seed_);
}

Preset::Member FoldWork::fit_preset_member() const {
  return fitted_pipeline().preset()->fit_member(from_bytes<Recipe>(task_.carried), training_view(), seed_);
}

Preset::Member FoldWork::recorded(Preset::Member member) const {
  member.model = recorded_model(score_apart(*member.model, data_.records, test_rows_));
  return member;
}

ModelPointer FoldWork::blend(const std::vector<Preset::Member>& members) const {
  return fitted_pipeline().preset()->blend(from_bytes<Preset::Menu>(task_.carried), members, training_view(),
                                           tuning_, seed_);
}

FoldResult FoldWork::fit_member(std::size_t member) const {
  return test(*fit_one_member(fitted_pipeline(), training_view(), {seed_}, member));
}

FoldResult FoldWork::combine(std::vector<FoldResult> members) const {
  FoldResult combined;
  std::vector<Prediction> predictions;
  for (FoldResult& member : members) {
    const auto move_from = [&](auto& entries, auto& into) {
      for (auto& entry : entries)
        into.emplace_back(std::move(entry)).member = static_cast<std::int32_t>(predictions.size());
    };
    move_from(member.findings.curves, combined.findings.curves);
    move_from(member.findings.selected, combined.findings.selected);
    combined.findings.feature_count += member.findings.feature_count;
    predictions.push_back(std::move(member.prediction));
  }
  combined.findings.feature_count /= static_cast<double>(members.size());
  combined.prediction =
      Pipeline(spec_.cells[task_.cell].definition, tuning_).ensemble()->combine(predictions);
  return combined;
}

double FoldWork::cross_validate() const {
  const Pipeline pipeline = fitted_pipeline();
  const TrainingView view = spec_.fit_on_all ? all_records() : training_view();
  const FitOptions search{.seed = (spec_.fit_on_all ? Seed{experiment_.job.seed} : seed_).child("grid"),
                          .has_siblings = true};
  double total = 0;
  std::size_t fold = 0;
  std::vector<FoldResult> members;
  Checkpoint checkpoint(task_.id);
  checkpoint.restore(total, fold, members);
  const std::vector<Split> splits = fold_splits(view, tuning_.inner_folds, search.seed);
  while (fold < splits.size()) {
    const Split& split = splits[fold];
    const TrainingView training = view.take_rows(split.kept);
    const Records queries = view.records.take_rows(split.held_out);
    const FitOptions options = search.child(fold);
    while (pipeline.ensemble() != nullptr && members.size() < pipeline.ensemble()->members(outer_folds_)) {
      members.push_back(predict(*fit_one_member(pipeline, training, options, members.size()), queries));
      checkpoint.save_when_due(total, fold, members);
    }
    const FoldResult result = members.empty() ? predict(*pipeline.fit(training, options), queries)
                                              : combine(std::exchange(members, {}));
    total += compute_metrics(take(view.labels, split.held_out), result.prediction, tuning_.positive,
                             0)[tuning_.metric];
    checkpoint.save_when_due(total, ++fold, members);
  }
  return total / static_cast<double>(fold);
}

FoldResult FoldWork::finish(FoldResult result) const {
  if (!protocol_.is_pooled()) {
    result.metrics = compute_metrics(take(data_.labels, test_rows_), result.prediction, tuning_.positive,
                                     result.findings.feature_count);
  }
  if (!experiment_.manifest.keeps_scores(trial_, task_.repeat)) result.prediction = {};
  return result;
}

}  // namespace seqsweep
