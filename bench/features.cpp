// Times one encoder on a job's first data set, without reading or writing, and prints the best of three in
// seconds. The matrix of its first records goes to a file of floats, so that the peer's can be checked.

#include <chrono>
#include <fstream>

#include "data/data_source.hpp"
#include "experiment/job/job.hpp"
#include "methods/feature_block.hpp"
#include "seqsweep/cache.hpp"

namespace seqsweep {
namespace {

void time_encoder(const std::filesystem::path& job_file, const std::filesystem::path& output) {
  const Job job = read_job(job_file, {});
  const Dataset data = load_dataset(job.data.front(), job_file.parent_path());
  const TrainingView view = data.training_view(all_indices(data.size()), all_indices(data.size()));
  const StepPointer features = make_features(job.pipelines.front().cells.front().definition.at("features"));
  FeatureMatrix matrix;
  double best = std::numeric_limits<double>::infinity();
  for (int trial = 0; trial < 3; ++trial) {
    matrix = {};
    clear_cache();
    const auto start = std::chrono::steady_clock::now();
    matrix = features->fit(view, {}).output.features();
    best = std::min(best, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::ofstream file(output, std::ios::binary);
  std::vector<float> row(matrix.columns());
  for (std::size_t record = 0; record < std::min<std::size_t>(matrix.rows(), 20); ++record) {
    matrix.copy_row(record, row.data());
    file.write(reinterpret_cast<const char*>(row.data()),
               static_cast<std::streamsize>(std::span(row).size_bytes()));
  }
  fmt::print("{}\n", best);
}

}  // namespace
}  // namespace seqsweep

int main(int count, char** arguments) try {
  if (count != 3) throw std::invalid_argument("usage: seqsweep_features JOB OUTPUT");
  seqsweep::time_encoder(arguments[1], arguments[2]);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
