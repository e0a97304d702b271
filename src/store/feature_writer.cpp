#include <algorithm>
#include <set>

#include "numeric/moments.hpp"
#include "seqsweep/encoder.hpp"
#include "seqsweep/registry.hpp"
#include "store/store_file.hpp"

namespace seqsweep {
namespace {

template <class Number>
void write_dense(const hdf5::Group& group, const FeatureMatrix& features) {
  group.write_rows<Number>(
      "values", features.rows(), features.columns(), [&](std::size_t row, Number* values) {
        if constexpr (std::is_same_v<Number, float>) {
          features.copy_row(row, values);
        } else {
          features.for_each_nonzero(
              row, [&](std::size_t column, float value) { values[column] = static_cast<Number>(value); });
        }
      });
}

/// Compressed rows, over just the columns that hold a value. Returns those columns.
Indices write_sparse(const hdf5::Group& group, const FeatureMatrix& features) {
  const FeatureData& matrix = features.data();
  Indices used = used_columns(features);
  Indices position(matrix.columns);
  for (std::uint32_t i = 0; i < used.size(); ++i) position[used[i]] = i;
  group.write("data", std::vector<float>(matrix.reals.begin(), matrix.reals.end()));
  group.write("indices", take(position, matrix.sparse_columns));
  group.write("indptr", std::vector<std::uint64_t>(matrix.row_starts.begin(), matrix.row_starts.end()));

  return used;
}

void write_matrix(const hdf5::Group& group, const Dataset& data, const Value& encoder) {
  const FittedStep encoded =
      make<Step>(encoder, Encoder::kKind)->fit(data.training_view(all_indices(data.size()), data.labels), {});
  const FeatureMatrix& features = encoded.output.features();
  group.set_attribute("data", data.name);
  group.set_attribute("encoder", encoder.to_toml());
  if (features.storage() == Storage::bits) write_dense<std::uint8_t>(group, features);
  if (features.storage() == Storage::counts) write_dense<std::uint16_t>(group, features);
  if (features.storage() == Storage::reals) write_dense<float>(group, features);
  const Indices columns =
      features.storage() == Storage::sparse ? write_sparse(group, features) : all_indices(features.columns());
  Findings unused;
  const ColumnNames name_of =
      encoded.transform->describe([&](std::size_t column) { return data.table_columns[column]; }, unused);
  std::vector<std::string> names(columns.size());
  std::ranges::transform(columns, names.begin(), name_of);
  group.write("columns", names);
}

}  // namespace

void for_each_stored_encoder(const Experiment& experiment,
                             const std::function<void(const Dataset&, const Value&)>& visit) {
  std::set<std::pair<std::size_t, std::string>> seen;
  for (const Manifest::Trial& trial : experiment.manifest.trials) {
    if (!experiment.job.store_features || !trial.skipped.empty() ||
        experiment.manifest.data_of(trial).is_shuffled())
      continue;
    const std::size_t data = experiment.manifest.protocol_of(trial).data;
    for (const Cell& cell : experiment.job.pipelines[trial.pipeline].cells) {
      for (const Value& encoder : Pipeline(cell.definition, {}).plain_encoders()) {
        if (seen.emplace(data, encoder.to_toml()).second) visit(experiment.datasets[data], encoder);
      }
    }
  }
}

void write_features(const hdf5::Group& file, const Experiment& experiment) {
  const hdf5::Group matrices = file.create_group("features");
  std::size_t count = 0;
  for_each_stored_encoder(experiment, [&](const Dataset& data, const Value& encoder) {
    write_matrix(matrices.create_group(std::to_string(count++)), data, encoder);
  });
}

}  // namespace seqsweep
