#include "seqsweep/encoder.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "base/memory.hpp"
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
      "'{}' needs sequences of equal length, but {} has {} bases while {} of {} have {}. Give it a 'length' "
      "to pad or crop to, cut them to one "
      "length, or "
      "use an encoder such as 'kmer'.",
      name, sequences.describe(odd), sequences[odd].size(), count, sequences.size(), usual);
}

/// Pads with N, or crops, at the end or ends that `align` leaves free.
SequenceSet at_length(const SequenceSet& sequences, std::size_t length, std::string_view align) {
  SequenceSet fitted;
  for (std::size_t record = 0; record < sequences.size(); ++record) {
    const Bases bases = sequences[record];
    const std::size_t kept = std::min(bases.size(), length);
    const auto before = [&](std::size_t room) {
      return align == "right" ? room : align == "center" ? room / 2 : 0;
    };
    const std::size_t start = fitted.bases.size() + before(length - kept);
    fitted.bases.resize(fitted.bases.size() + length, kBaseLetters.find('N'));
    std::ranges::copy(bases.subspan(before(bases.size() - kept), kept), &fitted.bases[start]);
    fitted.end_record(sequences.ids[record]);
  }
  return fitted;
}

}  // namespace

std::vector<Parameter> Encoder::length_parameters() {
  return {
      Parameter::integer("length", {}, "Pads each sequence with N, or crops it, to this length.")
          .between(1, 1e7)
          .optional(),
      Parameter::choice("align", {"left", "center", "right"},
                        "The part that stays in place then. The default is left.")
          .with_default({})
          .optional(),
  };
}

Encoder::Layout Encoder::check(const SequenceSet& sequences) const {
  const std::string& name = parameters_.text("method");
  const std::size_t needed = shortest_record();
  Lengths lengths{std::numeric_limits<std::size_t>::max(), 0};
  for (std::size_t record = 0; record < sequences.size(); ++record) {
    const std::size_t length =
        parameters_.has("length") ? parameters_.count("length") : sequences[record].size();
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
    if (parameters_.has("length")) {
      fill(at_length(set, parameters_.count("length"),
                     parameters_.has("align") ? parameters_.text("align") : "left"),
           matrix);
    } else {
      fill(set, matrix);
    }
    return FeatureMatrix(std::move(matrix)).with_channels(channels()).as_source();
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
  const Layout found = check(data.records.sequences.set());
  shape.columns = static_cast<double>(found.columns);
  shape.channels = channels();
  shape.cell_cost = found.storage == Storage::bits ? Shape::kBitCost : 1;
  const double filled =
      parameters_.real_or("length", mean_length(data)) * static_cast<double>(found.values_per_base);
  if (found.storage == Storage::sparse) shape.cell_cost = 8 * filled / shape.columns;
  const std::array row_bytes{shape.columns / 8, 2 * shape.columns, 4 * shape.columns, 8 * filled};
  // The whole set is held, and a fold's copy of it.
  require_memory(2 * (shape.rows + shape.queries) * row_bytes[static_cast<std::size_t>(found.storage)],
                 fmt::format("'{}'", parameters_.text("method")));
  return cost_per_base() * mean_length(data) * (shape.rows + shape.queries);
}

}  // namespace seqsweep

SEQSWEEP_SAVE_AS(Encoding, "encoding")
