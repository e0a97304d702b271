#include "cli/failures.hpp"

namespace seqsweep {

std::vector<std::string> describe_failures(const Results& results) {
  const Manifest& manifest = results.manifest;
  std::vector<std::string> lines;
  for (const Manifest::Trial& trial : manifest.trials) {
    const Manifest::Pipeline& pipeline = manifest.pipelines[trial.pipeline];
    std::size_t count = 0;
    std::string first;
    manifest.for_each_fold(trial, [&](std::size_t repeat, std::size_t index) {
      const FoldResult* fold = results.fold(trial, repeat, index);
      if (fold == nullptr) return;
      const auto note = [&](const std::string& failure, const std::string& cell) {
        if (failure.empty() || count++ > 0) return;
        first = fmt::format("repeat {}, fold {}{}{}: {}", repeat, index, cell.empty() ? "" : ", cell ", cell,
                            failure);
      };
      note(fold->failure, "");
      for (std::size_t cell = 0; cell < fold->grid.size(); ++cell)
        note(fold->grid[cell].failure, pipeline.cell_labels[cell]);
    });
    if (count == 0) continue;
    lines.push_back(fmt::format("{} on {} ({}) failed {} time{}, first in {}", pipeline.name,
                                manifest.data_of(trial).name, manifest.protocol_of(trial).evaluation, count,
                                count == 1 ? "" : "s", first));
  }
  return lines;
}

}  // namespace seqsweep
