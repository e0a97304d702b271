// A fold unfolds into tasks like this, where [] marks what only some pipelines have:
//
//   fold -> [ cell ... -> choose -> refit -> ] [ member ... -> vote ] [ -> attach_grid ]

#include "experiment/run_task.hpp"

#include <cmath>

#include "experiment/fold_work.hpp"
#include "methods/selectors/shared_fitness.hpp"

namespace seqsweep {
namespace {

using Stage = Task::Stage;

constexpr double kBookkeepingCost = 1e-4;

Outcome done(const auto& result) {
  return {{false, to_bytes(result)}, {}, {}};
}

Outcome continued_by(Task continuation) {
  Outcome outcome;
  outcome.continuation.push_back(std::move(continuation));
  return outcome;
}

class TaskRunner {
 public:
  TaskRunner(const Experiment& experiment, const Task& task)
      : experiment_(experiment),
        task_(task),
        trial_(experiment.manifest.trials[task.trial]),
        spec_(experiment.job.pipelines[trial_.pipeline]),
        costs_(experiment.cell_costs[task.trial]) {}

  [[nodiscard]] Outcome run() const {
    switch (task_.stage) {
      case Stage::fold:
        return spec_.has_grid() ? yield_cells() : fit();
      case Stage::cell:
        return done(work().cross_validate());
      case Stage::choose:
        return choose();
      case Stage::refit:
        return fit();
      case Stage::member:
        if (is_preset()) return done(work().recorded(work().fit_preset_member()));
        return done(work().fit_member(task_.member));
      case Stage::vote:
        if (is_preset()) return done(work().finish(work().test(*work().blend(inputs<Preset::Member>()))));
        return done(work().finish(work().combine(inputs<FoldResult>())));
      case Stage::attach_grid:
        return attach_grid();
      case Stage::wolves:
        return judge_wolves();
    }
    throw std::logic_error("unknown stage");
  }

  /// What the task that starts a fit of `cell` costs by itself.
  [[nodiscard]] double own_cost(std::size_t cell) const {
    return costs_[cell].members > 0 ? kBookkeepingCost : costs_[cell].member;
  }

  [[nodiscard]] double cell_cost(std::size_t cell) const {
    return costs_[cell].whole() * static_cast<double>(tuning().inner_folds - 1);
  }

 private:
  [[nodiscard]] FoldWork work() const { return {experiment_, task_}; }
  [[nodiscard]] bool is_preset() const { return spec_.cells[task_.cell].is_preset(); }
  [[nodiscard]] const Tuning& tuning() const { return experiment_.protocols[trial_.protocol].tuning; }

  [[nodiscard]] Task follow_up(Stage stage, const Digest& id, double cost = kBookkeepingCost) const {
    return {id,         task_.root, stage, task_.trial,    task_.repeat, task_.fold,
            task_.cell, 0,          cost,  task_.affinity, {},           {}};
  }

  template <class Result>
  [[nodiscard]] std::vector<Result> inputs() const {
    std::vector<Result> results;
    for (const TaskResult& input : task_.inputs) {
      if (input.failed) throw std::runtime_error(input.bytes);
      results.push_back(from_bytes<Result>(input.bytes));
    }
    return results;
  }

  [[nodiscard]] Outcome fit() const {
    const Experiment::CellCost& cost = costs_[task_.cell];
    if (cost.members == 0) return done(work().finish(work().fit()));
    Outcome outcome = continued_by(follow_up(Stage::vote, task_.id));
    const auto add_member = [&](double seconds) -> Task& {
      const auto member = static_cast<std::uint32_t>(outcome.children.size());
      Task& child = outcome.children.emplace_back(
          follow_up(Stage::member, digest_of(task_.id, "member", member), seconds));
      child.member = member;
      return child;
    };
    if (!is_preset()) {
      while (static_cast<double>(outcome.children.size()) < cost.members) add_member(cost.member);
      return outcome;
    }
    const Preset::Menu menu = work().choose_members();
    outcome.continuation.front().carried = to_bytes(menu);
    for (const Recipe& recipe : menu.recipes) {
      Task& child = add_member(recipe.cost);
      child.carried = to_bytes(recipe);
      // A member shares its kernel matrix or its encoding with the same member in other folds.
      child.affinity = digest_of(experiment_.manifest.protocol_of(trial_).data, recipe.name).low;
    }
    return outcome;
  }

  [[nodiscard]] Outcome yield_cells() const {
    // A search on all records is the same for every fold, so the folds share its tasks.
    Digest search = digest_of("cell", tuning().inner_folds, tuning().metric);
    if (!spec_.fit_on_all) search = digest_of(search, task_.repeat, task_.fold);
    Outcome outcome = continued_by(follow_up(Stage::choose, task_.id));
    for (std::uint32_t cell = 0; cell < spec_.cells.size(); ++cell) {
      const Digest id = search.with(experiment_.fit_identity(trial_.protocol, spec_.cells[cell]));
      outcome.children.emplace_back(follow_up(Stage::cell, id, cell_cost(cell))).cell = cell;
    }
    return outcome;
  }

  [[nodiscard]] Outcome choose() const {
    FoldResult search;
    double best = -std::numeric_limits<double>::infinity();
    for (std::uint32_t cell = 0; cell < task_.inputs.size(); ++cell) {
      const TaskResult& input = task_.inputs[cell];
      search.grid.push_back(
          {input.failed ? std::nan("") : from_bytes<double>(input.bytes), input.failed ? input.bytes : ""});
      if (search.grid.back().score > best)
        std::tie(best, search.winner) = std::pair(search.grid.back().score, cell);
    }
    if (!std::isfinite(best)) {
      const std::string& cause = search.grid.front().failure;
      throw std::runtime_error(
          "no grid cell has a score: " +
          (cause.empty() ? "the metric is undefined on an inner fold; use fewer inner_folds" : cause));
    }
    search.refit =
        digest_of("refit", experiment_.fit_identity(trial_.protocol, spec_.cells[search.winner]),
                  task_.repeat, task_.fold, experiment_.manifest.keeps_scores(trial_, task_.repeat));
    Outcome outcome = continued_by(follow_up(Stage::attach_grid, task_.id));
    outcome.children.emplace_back(follow_up(Stage::refit, search.refit, own_cost(search.winner))).cell =
        search.winner;
    outcome.continuation.front().carried = to_bytes(search);
    return outcome;
  }

  [[nodiscard]] Outcome attach_grid() const {
    auto search = from_bytes<FoldResult>(task_.carried);
    FoldResult result = std::move(inputs<FoldResult>().front());
    result.grid = std::move(search.grid);
    result.winner = search.winner;
    result.refit = search.refit;
    return done(result);
  }

  [[nodiscard]] Outcome judge_wolves() const {
    std::vector<Bytes> items;
    for (const TaskResult& input : task_.inputs) items.push_back(input.bytes);
    return {{false, judge_offered_subsets(task_.carried, items)}, {}, {}};
  }

  const Experiment& experiment_;
  const Task& task_;
  const Manifest::Trial& trial_;
  const PipelineSpec& spec_;
  const std::vector<Experiment::CellCost>& costs_;
};

}  // namespace

Task fold_task(const Experiment& experiment, std::uint32_t trial, std::uint32_t repeat, std::uint32_t fold) {
  const Manifest::Trial& entry = experiment.manifest.trials[trial];
  const Digest id = experiment.manifest.fold_id(entry, repeat, fold);
  Task task{id, id, Stage::fold, trial, repeat, fold, 0, 0, kBookkeepingCost, id.low, {}, {}};
  if (!experiment.job.pipelines[entry.pipeline].has_grid())
    task.cost = TaskRunner(experiment, task).own_cost(0);
  return task;
}

double fold_cost(const Experiment& experiment, std::uint32_t trial) {
  const std::vector<Experiment::CellCost>& costs = experiment.cell_costs[trial];
  const Task task = fold_task(experiment, trial, 0, 0);
  const TaskRunner runner(experiment, task);
  const bool has_grid = experiment.job.pipelines[experiment.manifest.trials[trial].pipeline].has_grid();
  double total = 0;
  for (std::size_t cell = 0; cell < costs.size(); ++cell) {
    total +=
        costs[cell].whole() / static_cast<double>(costs.size()) + (has_grid ? runner.cell_cost(cell) : 0);
  }
  return total;
}

Outcome run_task(const Experiment& experiment, const Task& task) {
  try {
    return TaskRunner(experiment, task).run();
  } catch (const std::bad_alloc&) {
    return {{true, "out of memory"}, {}, {}};
  } catch (const std::exception& error) {
    return {{true, error.what()}, {}, {}};
  }
}

}  // namespace seqsweep
