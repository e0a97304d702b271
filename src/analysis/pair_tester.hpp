#pragma once

#include "analysis/contenders.hpp"
#include "analysis/test_result.hpp"

namespace seqsweep {

/// The test that suits a trial's scheme and a metric, for differences averaged over `pairs` pairs.
std::string default_test(const ScoredTrial& trial, std::size_t metric, std::size_t pairs = 1);

/// Why a test cannot be used so, and what to do. Empty when it can.
std::string objection_to(std::string_view test, const ScoredTrial& trial, std::size_t metric,
                         std::size_t pairs);

/// Runs the paired tests within one family, and keeps what several pairs need of a trial.
class PairTester {
 public:
  PairTester(std::size_t metric, Alternative alternative) : metric_(metric), alternative_(alternative) {}

  /// "corrected_t" and "wilcoxon" pair folds. "mcnemar", "delong" and "bootstrap" pair the records of the
  /// first repeat. Throws InputError rather than pair different splits.
  TestResult run(const std::string& test, const Pairing& pairing);

 private:
  /// Of a trial's first repeat.
  struct Evidence {
    Indices labels;
    double value = kNoValue;
    std::vector<double> by_record;  ///< Its placement for a metric of ranking, and else 1 if it was right.
    std::vector<double> resampled;
  };

  const Evidence& evidence_of(const ScoredTrial& trial);
  [[nodiscard]] std::uint32_t positive_of(const ScoredTrial& trial) const;
  void test_folds(const Pairing& pairing, TestResult& result) const;
  void test_records(const Pairing& pairing, TestResult& result);

  std::size_t metric_;
  Alternative alternative_;
  std::map<const ScoredTrial*, Evidence> evidence_;
};

}  // namespace seqsweep
