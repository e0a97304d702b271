#pragma once

#include "numeric/kernel_rows.hpp"
#include "seqsweep/method.hpp"
#include "seqsweep/sequences.hpp"

namespace seqsweep {

/// A similarity between two sequences, for `svm`.
class StringKernel : public Component {
 public:
  static constexpr std::string_view kKind = "kernel";

  /// The result may refer to this kernel. Both orders of a pair must give the same bits.
  [[nodiscard]] virtual Measurer lay_out(const Sequences& references, const Sequences& queries) const = 0;

  /// Core-seconds for two records of this length, roughly.
  [[nodiscard]] virtual double pair_cost(double length) const = 0;
};

Parameter normalize_parameter();

/// What normalizes a record's values, from its value against itself. Zero for a record without a word.
inline double normalizer(double own_value) {
  return own_value > 0 ? 1 / std::sqrt(own_value) : 0;
}

/// The function that a resolved `power` applies to its inner kernel.
KernelFunction power_function(const Value& power);

KernelRows string_rows(const Value& resolved_kernel, const Sequences& references, const Sequences& queries);

/// The sequences, in the set that serves them best: their own if that is worth pairing, or a new one.
Sequences in_pairable_set(const Sequences& sequences);

}  // namespace seqsweep
