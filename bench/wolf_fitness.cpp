// Runs one wolf pack on the rows of a job's first fold and first member, and prints as JSON what a peer
// needs to repeat it: the rows, and every distinct subset with its error. Only the fitness calls are timed.

#include <chrono>
#include <nlohmann/json.hpp>
#include <set>

#include "experiment/experiment.hpp"
#include "experiment/outer_splits.hpp"
#include "methods/selectors/subset_fitness.hpp"
#include "methods/solvers/wolf_pack.hpp"
#include "methods/svm/linear_machine.hpp"
#include "numeric/simd/target.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

nlohmann::json run_pack(const std::filesystem::path& job, const std::string& pipeline_name) {
  const Experiment experiment =
      prepare_experiment(read_job(job, {"evaluation.repeats=1"}), job.parent_path());
  const Value& definition =
      std::ranges::find(experiment.job.pipelines, pipeline_name, &PipelineSpec::name)->cells[0].definition;
  const Manifest::Protocol& protocol = experiment.manifest.protocols[0];
  const Dataset& data = experiment.datasets[0];
  const Seed seed = experiment.repeat_seed(0);

  TrainingView view =
      data.training_view(training_rows(data, protocol.groups, protocol.test_rows[0][0]), protocol.groups);
  view = view.take_rows(
      Pipeline(definition, {}).ensemble()->member_rows(view, protocol.test_rows[0].size(), seed)[0]);
  view = make<Step>(definition.at("features").items[0], "encoder")->fit(view, seed).output;
  const Split split = holdout_split(view, 0.25, seed);
  const ClassifierPointer classifier = make<Classifier>(definition.at("classifier"));
  const SubsetFitness fitness(*classifier, view, split, seed);

  nlohmann::json wolves;
  std::set<Indices> seen;
  for (WolfPack pack({}, view.features().columns(), seed); !pack.is_finished();) {
    std::vector<double> errors;
    for (const Indices& subset : pack.subsets()) {
      const auto start = std::chrono::steady_clock::now();
      errors.push_back(fitness.error(subset));
      const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
      if (seen.insert(subset).second)
        wolves.push_back({{"columns", subset}, {"error", errors.back()}, {"seconds", seconds.count()}});
    }
    pack.step(errors);
  }
  for (nlohmann::json& wolf : wolves) {
    const auto machine =
        std::dynamic_pointer_cast<const LinearMachine>(fitness.fit(wolf["columns"].get<Indices>()));
    if (!machine) break;
    wolf["weights"] = machine->pairs;
  }
  const Indices& rows = view.records.sequences.rows();
  return {{"kernel", active_kernel()},
          {"training", take(rows, split.kept)},
          {"validation", take(rows, split.held_out)},
          {"wolves", wolves}};
}

}  // namespace
}  // namespace seqsweep

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: seqsweep_wolf_fitness JOB PIPELINE");
  fmt::print("{}\n", seqsweep::run_pack(arguments[1], arguments[2]).dump());
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
