#pragma once

#include "experiment/experiment.hpp"
#include "experiment/fold_result.hpp"
#include "experiment/task.hpp"

namespace seqsweep {

/// The fitting that a task's cell needs on the task's fold. Test labels are read in finish() alone, unless
/// the pipeline has fit_on = "all".
class FoldWork {
 public:
  FoldWork(const Experiment& experiment, const Task& task);

  /// Fits the cell, which has no ensemble, and predicts the test rows.
  [[nodiscard]] FoldResult fit() const;
  [[nodiscard]] FoldResult fit_member(std::size_t member) const;
  [[nodiscard]] FoldResult combine(std::vector<FoldResult> members) const;

  /// A preset's steps. The later two find their recipe or menu in what the task carries.
  [[nodiscard]] Preset::Menu choose_members() const;
  [[nodiscard]] Preset::Member fit_preset_member() const;
  [[nodiscard]] ModelPointer blend(const std::vector<Preset::Member>& members) const;

  /// The member, with its scores for the test rows in place of its model, which is far larger.
  [[nodiscard]] Preset::Member recorded(Preset::Member member) const;

  [[nodiscard]] FoldResult test(const Model& model) const;

  /// The model that fit() or fit_member() would predict with, by the task's stage.
  [[nodiscard]] ModelPointer fit_model() const;

  /// The cell's mean score over inner folds of the training rows.
  [[nodiscard]] double cross_validate() const;

  /// Adds the metrics, and drops the scores where the store is not to keep them.
  [[nodiscard]] FoldResult finish(FoldResult result) const;

 private:
  [[nodiscard]] TrainingView all_records() const;
  [[nodiscard]] TrainingView training_view() const;
  [[nodiscard]] Pipeline fitted_pipeline() const;
  [[nodiscard]] FoldResult predict(const Model& model, const Records& queries) const;
  [[nodiscard]] ModelPointer fit_one_member(const Pipeline& pipeline, const TrainingView& view,
                                            const FitOptions& options, std::size_t member) const;

  const Experiment& experiment_;
  const Task& task_;
  const Manifest::Trial& trial_;
  const Manifest::Protocol& protocol_;
  const Dataset& data_;
  const PipelineSpec& spec_;
  const Indices& test_rows_;
  Tuning tuning_;
  std::size_t outer_folds_;
  Seed seed_;
};

}  // namespace seqsweep
