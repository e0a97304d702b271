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
void read_results(const hdf5::Group& file, Results& results);

/// The matrix of each encoder that needs no fitting, once for each data set.
void write_features(const hdf5::Group& file, const Experiment& experiment);

}  // namespace seqsweep
