#pragma once

#include "experiment/experiment.hpp"
#include "store/hdf5.hpp"
#include "store/results.hpp"

namespace seqsweep {

// The three parts of a store's HDF5 file. A damaged file makes a reader throw some std::exception.

void write_manifest(const hdf5::Group& file, const Manifest& manifest);
Manifest read_manifest(const hdf5::Group& file);

void write_results(const hdf5::Group& file, const Results& results);
/// `results` holds the file's manifest, and nothing else yet.
void read_results(const hdf5::Group& file, Results& results, Detail detail);

/// Calls `visit(data, encoder)` for each encoder that needs no fitting, once for each data set, unless the
/// job leaves features out of its store.
void for_each_stored_encoder(const Experiment& experiment,
                             const std::function<void(const Dataset&, const Value&)>& visit);

/// The matrices of those encoders.
void write_features(const hdf5::Group& file, const Experiment& experiment);

}  // namespace seqsweep
