#include "store/feature_file.hpp"

#include "store/hdf5.hpp"

namespace seqsweep {

void write_feature_file(const std::filesystem::path& path, EncodedData& encoded) {
  const Dataset& data = encoded.data();
  const auto file = hdf5::Group::create_file(path);
  file.write_rows<float>("values", data.size(), encoded.columns(), [&](std::size_t record, float* values) {
    const auto [piece, row] = encoded.find(record);
    piece.copy_row(row, values);
  });
  std::vector<std::string> names(encoded.columns());
  for (std::size_t column = 0; column < names.size(); ++column) names[column] = encoded.names()(column);
  file.write("columns", names);
  file.write("id", data.records.sequences.set().ids);
  file.write("label", take(data.class_names, data.labels));
  file.flush();
}

}  // namespace seqsweep
