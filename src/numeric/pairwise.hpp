#pragma once

#include "numeric/measure.hpp"
#include "seqsweep/feature_matrix.hpp"

namespace seqsweep {

/// Reference rows, laid out to be measured against many queries. A result depends on its two rows alone.
class PairwiseTable {
 public:
  /// `query_storage` is that of the matrices that will be passed to measure().
  PairwiseTable(const FeatureMatrix& references, Measure measure, Storage query_storage);

  /// The least distance between two rows of results.
  [[nodiscard]] std::size_t stride() const { return stride_; }

  /// One row of results for each of `rows`, with one value a reference and then padding.
  /// Results for the references before `first_needed` may be left unwritten.
  void measure(const FeatureMatrix& queries, IndexSpan rows, float* results, std::size_t result_stride,
               std::size_t first_needed) const;

 private:
  struct Posting {
    std::uint32_t column;
    std::uint32_t row;
    float value;
  };

  void measure_dense(const FeatureMatrix& queries, IndexSpan rows, float* results, std::size_t result_stride,
                     std::size_t first_needed) const;
  void measure_sparse(const FeatureMatrix& queries, std::size_t row, float* results) const;

  Measure measure_;
  Storage storage_;
  std::size_t stride_;
  Aligned<std::uint64_t> words_;
  Aligned<float> panels_;
  std::vector<Posting> postings_;     // By column.
  std::vector<double> against_zero_;  // Of each sparse reference.
};

}  // namespace seqsweep
