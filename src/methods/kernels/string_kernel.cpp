#include "methods/kernels/string_kernel.hpp"

#include <algorithm>

#include "data/copy_records.hpp"
#include "seqsweep/cache.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

/// A set's pairs stand in this order, so that kernels find records of like length side by side.
struct ByLength {
  Indices records;
  Indices place_of_record;

  explicit ByLength(const SequenceSet& set) : records(all_indices(set.size())), place_of_record(set.size()) {
    std::ranges::stable_sort(records, {}, [&](std::size_t record) { return set[record].size(); });
    for (std::uint32_t place = 0; place < records.size(); ++place) place_of_record[records[place]] = place;
  }

  [[nodiscard]] std::size_t bytes() const { return 8 * records.size(); }
};

KernelOperands string_operands(const Value& resolved, const Sequences& references, const Sequences& queries) {
  const auto kernel = make<StringKernel>(resolved);
  const SequenceSet& set = references.set();
  if (&set == &queries.set() && set.size() <= kMostRowsToPair) {
    const auto order = cached(digest_of("by length", set.fingerprint), [&] { return ByLength(set); });
    return {
        take(order->place_of_record, references.rows()), take(order->place_of_record, queries.rows()),
        AllPairs::of(digest_of("string pairs", resolved.to_toml(), set.fingerprint), set.size(), true, [&] {
          const Sequences sorted = Sequences(set).take_rows(order->records);
          return kernel->lay_out(sorted, sorted);
        })};
  }
  return {all_indices(references.size()), all_indices(queries.size()), nullptr,
          [=](IndexSpan rows) { return kernel->lay_out(references.take_rows(rows), queries); }};
}

}  // namespace

Parameter normalize_parameter() {
  return Parameter::flag("normalize", true, "Divide by the geometric mean of the two records' own values.");
}

KernelFunction power_function(const Value& power) {
  const double offset = power.at("coef0").real;
  return {KernelFunction::Kind::poly, static_cast<float>(1 / (1 + offset)),
          static_cast<float>(offset / (1 + offset)), static_cast<int>(power.at("degree").integer)};
}

KernelRows string_rows(const Value& resolved_kernel, const Sequences& references, const Sequences& queries) {
  // An outermost power is applied as the values are read, so that all powers of a kernel share its pairs.
  if (resolved_kernel.at("method").text == "power")
    return {string_operands(resolved_kernel.at("kernel"), references, queries),
            power_function(resolved_kernel)};
  return {string_operands(resolved_kernel, references, queries), {.kind = KernelFunction::Kind::linear}};
}

Sequences in_pairable_set(const Sequences& sequences) {
  const bool stays =
      sequences.size() > kMostRowsToPair || is_worth_pairing(sequences.set().size(), sequences.size());
  return stays ? sequences : Sequences(copy_sequences(sequences));
}

}  // namespace seqsweep
