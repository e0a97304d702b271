#include "support.hpp"

namespace seqsweep {

FeatureMatrix random_matrix(std::size_t rows, std::size_t columns, Storage storage, std::uint64_t seed) {
  Random random(Seed{seed});
  FeatureData data(storage, rows, columns);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t column = 0; column < columns; ++column) {
      if (random.below(3) > 0) continue;
      const double value = storage == Storage::counts ? 1 + random.below(5) : 2 * random.uniform() + 0.01;
      data.put(row, column, storage == Storage::bits ? 1 : static_cast<float>(value));
    }
  }
  return FeatureMatrix(std::move(data));
}

Dataset random_dataset(std::size_t rows, std::size_t columns, std::size_t classes, Storage storage,
                       std::uint64_t seed) {
  Random random(Seed{seed}.child("labels"));
  const FeatureMatrix noise = random_matrix(rows, columns, storage, seed);
  Dataset data;
  FeatureData features(storage, rows, columns);
  SequenceSet sequences;
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t label = data.labels.emplace_back(row % classes);
    const float strong = storage == Storage::bits ? 1 : 3;
    for (std::size_t column = 0; column < columns; ++column) {
      const bool tells_class = column < 2 * classes && random.below(10) > 0;
      features.put(
          row, column,
          tells_class ? strong * static_cast<float>(column % classes == label) : noise.at(row, column));
    }
    for (int i = 0; i < 12; ++i) sequences.bases.push_back(random.below(4));
    sequences.end_record(std::to_string(row));
  }
  for (std::size_t label = 0; label < classes; ++label) data.class_names.push_back(std::to_string(label));
  data.records = {Sequences(std::move(sequences)), FeatureMatrix(std::move(features))};
  data.training_count = rows;
  return data;
}

std::string input_error(const std::function<void()>& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

}  // namespace seqsweep
