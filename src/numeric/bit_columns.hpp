#pragma once

#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// Rows of a bit matrix, turned so that a word holds 64 rows of one column. Block b, for the rows from
/// 64 b, has `64 * matrix.stride` words, one a column.
Aligned<std::uint64_t> bit_columns(const FeatureData& matrix, IndexSpan rows);

FeatureData take_bit_columns(const FeatureData& matrix, IndexSpan columns);

FeatureData transpose_bits(const FeatureData& matrix);

}  // namespace seqsweep
