#include "seqsweep/encoder.hpp"

#include <algorithm>
#include <map>

#include "seqsweep/cache.hpp"
#include "seqsweep/registry.hpp"
#include "seqsweep/serialization.hpp"

namespace seqsweep {
namespace {

struct Encoding : Transform {
  Value encoder;
  std::size_t columns = 0;

  [[nodiscard]] FeatureMatrix apply(const Records& records) const override {
    FeatureMatrix features = make<Encoder>(encoder)->encode(records.sequences);
    if (features.columns() != columns) {
      throw InputError("'{}' was fitted on sequences of another length.", encoder.at("method").text);
    }
    return features;
  }

  ColumnNames describe(const ColumnNames& /*input*/, Findings& /*findings*/) const override {
    return [made = make<Encoder>(encoder), count = columns](std::size_t column) {
      return made->column_name(column, count);
    };
  }

  void serialize(auto& archive, unsigned /*version*/) {
    serialize_as<Transform>(archive, *this, encoder, columns);
  }
};

InputError unequal_lengths(const SequenceSet& sequences, const std::string& name) {
  std::map<std::size_t, std::size_t> records_of_length;
  for (std::size_t record = 0; record < sequences.size(); ++record)
    ++records_of_length[sequences[record].size()];
  const auto [usual, count] =
      *std::ranges::max_element(records_of_length, {}, [](const auto& entry) { return entry.second; });
  std::size_t odd = 0;
  while (sequences[odd].size() == usual) ++odd;
  return InputError(
      "'{}' needs sequences of equal length, but {} has {} bases while {} of {} have {}. Cut them to one "
      "length, or "
      "use an encoder such as 'kmer'.",
      name, sequences.describe(odd), sequences[odd].size(), count, sequences.size(), usual);
}

}  // namespace

Encoder::Layout Encoder::check(const SequenceSet& sequences) const {
  const std::string& name = parameters_.text("method");
  const std::size_t needed = shortest_record();
  Lengths lengths{std::numeric_limits<std::size_t>::max(), 0};
  for (std::size_t record = 0; record < sequences.size(); ++record) {
    const std::size_t length = sequences[record].size();
    if (length < needed) {
      throw InputError(
          "{} has {} bases, and '{}' needs {} with these parameters. Remove the record, or ask for less.",
          sequences.describe(record), length, name, needed);
    }
    lengths = {std::min(lengths.shortest, length), std::max(lengths.longest, length)};
  }
  if (find_method(kKind, name)->capabilities.positional && lengths.shortest != lengths.longest) {
    throw unequal_lengths(sequences, name);
  }
  const Layout found = layout(lengths);
  if (found.columns > std::numeric_limits<std::int32_t>::max()) {
    throw InputError("'{}' would make {} columns, past the limit of 2^31. Ask for fewer.", name,
                     found.columns);
  }
  return found;
}

FeatureMatrix Encoder::encode(const Sequences& sequences) const {
  const SequenceSet& set = sequences.set();
  const auto whole_set = cached(digest_of("encoded", parameters_.table().to_toml(), set.fingerprint), [&] {
    const Layout found = check(set);
    FeatureData matrix(found.storage, set.size(), found.columns);
    fill(set, matrix);
    return FeatureMatrix(std::move(matrix)).as_source();
  });
  const bool is_whole_set = sequences.size() == set.size() && sequences.rows() == all_indices(set.size());
  return is_whole_set ? *whole_set : whole_set->take_rows(sequences.rows());
}

FittedStep Encoder::fit(const TrainingView& view, Seed /*seed*/) const {
  FeatureMatrix features = encode(view.records.sequences);
  auto encoding = std::make_shared<Encoding>();
  encoding->encoder = parameters_.table();
  encoding->columns = features.columns();
  return {encoding, view.with_features(std::move(features))};
}

double Encoder::plan(const Dataset& data, Shape& shape) const {
  if (!data.has_sequences()) {
    throw InputError("'{}' needs sequences, and this is a table of numbers. Use features = \"table\".",
                     parameters_.text("method"));
  }
  const SequenceSet& set = data.records.sequences.set();
  const Layout found = check(set);
  const double mean_length = static_cast<double>(set.bases.size()) / static_cast<double>(set.size());
  shape.columns = static_cast<double>(found.columns);
  shape.cell_cost = found.storage == Storage::bits ? Shape::kBitCost : 1;
  if (found.storage == Storage::sparse) shape.cell_cost = 8 * mean_length / shape.columns;
  return cost_per_base() * mean_length * (shape.rows + shape.queries);
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(Encoding, "encoding")
