#include "store/results.hpp"

#include <algorithm>
#include <set>

namespace seqsweep {
namespace {

std::size_t failed_cells(const FoldResult& fold) {
  return std::ranges::count_if(fold.grid,
                               [](const FoldResult::CellScore& cell) { return !cell.failure.empty(); });
}

}  // namespace

void Results::add(TaskRecord record) {
  const Timing& timing = timings.emplace_back(std::move(record.timing));
  if (timing.stage != Task::Stage::fold) {
    return add_part(record.id,
                    {timing.stage == Task::Stage::cell ? Digest() : timing.root, std::move(record.result)});
  }
  FoldResult fold;
  if (record.result.failed) {
    fold.failure = record.result.bytes.empty() ? "unknown error" : record.result.bytes;
  } else {
    fold = from_bytes<FoldResult>(record.result.bytes);
    const auto [first, last] = parts_of_fold_.equal_range(record.id);
    std::for_each(first, last, [&](const auto& entry) { parts_.erase(entry.second); });
    parts_of_fold_.erase(first, last);
  }
  add_fold(record.id, std::move(fold));
}

void Results::add_fold(const Digest& id, FoldResult fold) {
  if (!fold.grid.empty()) fold_of_refit_[fold.refit] = id;
  folds_[id] = std::move(fold);
}

void Results::add_part(const Digest& id, Part part) {
  if (part.root != Digest()) parts_of_fold_.emplace(part.root, id);
  parts_[id] = std::move(part);
}

void Results::absorb(Results other) {
  const std::vector<RunInfo> known = runs;
  std::unordered_map<std::uint32_t, std::uint32_t> new_numbers;
  for (RunInfo& run : other.runs) {
    const auto is_same = [&](const RunInfo& own) {
      return std::tie(own.started, own.host, own.command) == std::tie(run.started, run.host, run.command);
    };
    if (std::ranges::any_of(known, is_same)) continue;
    run.number = new_numbers[run.number] = next_run_number();
    runs.push_back(std::move(run));
  }
  for (Timing& timing : other.timings) {
    const auto number = new_numbers.find(timing.run);
    if (number != new_numbers.end()) timings.emplace_back(std::move(timing)).run = number->second;
  }
  for (auto& [id, fold] : other.folds_) {
    const auto own = folds_.find(id);
    if (own == folds_.end() || !own->second.failure.empty() ||
        (fold.failure.empty() && failed_cells(fold) < failed_cells(own->second)))
      add_fold(id, std::move(fold));
  }
  for (auto& [id, part] : other.parts_) {
    if (!parts_.contains(id) || parts_.at(id).result.failed) add_part(id, std::move(part));
  }
}

const FoldResult* Results::fold(const Manifest::Trial& trial, std::size_t repeat, std::size_t fold) const {
  const auto found = folds_.find(manifest.fold_id(trial, repeat, fold));
  return found == folds_.end() ? nullptr : &found->second;
}

std::optional<TaskResult> Results::find_part(const Digest& id) const {
  if (const auto part = parts_.find(id); part != parts_.end()) return part->second.result;
  const auto refit = fold_of_refit_.find(id);
  if (refit == fold_of_refit_.end()) return std::nullopt;
  return TaskResult{false, to_bytes(folds_.at(refit->second))};
}

std::unordered_set<Digest> Results::started_folds() const {
  std::unordered_set<Digest> roots;
  for (const Timing& timing : timings) roots.insert(timing.root);
  return roots;
}

Results::FoldCounts Results::count_folds() const {
  FoldCounts counts;
  for (const Manifest::Trial& trial : manifest.trials) {
    manifest.for_each_fold(trial, [&](std::size_t repeat, std::size_t index) {
      const FoldResult* result = fold(trial, repeat, index);
      if (result == nullptr) {
        ++counts.pending;
        return;
      }
      ++(result->failure.empty() ? counts.done : counts.failed);
      counts.failed_cells += failed_cells(*result);
    });
  }
  return counts;
}

std::vector<std::string> Results::kernels() const {
  std::set<std::string> names;
  for (const Timing& timing : timings) names.insert(timing.kernel);
  names.erase("");  // A task that was given up has run on none.
  return {names.begin(), names.end()};
}

void Results::forget_failures() {
  std::erase_if(parts_, [](const auto& entry) { return entry.second.result.failed; });
  std::erase_if(folds_, [&](const auto& entry) {
    const FoldResult& fold = entry.second;
    if (failed_cells(fold) == 0) return !fold.failure.empty();
    fold_of_refit_.erase(fold.refit);
    add_part(fold.refit, {entry.first, {false, to_bytes(fold)}});
    return true;
  });
}

}  // namespace seqsweep
