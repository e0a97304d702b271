// Kernels that are made of others.

#include "methods/kernels/string_kernel.hpp"
#include "numeric/simd/svm_kernels.hpp"
#include "seqsweep/registry.hpp"

namespace seqsweep {
namespace {

class KernelSum : public StringKernel {
 public:
  explicit KernelSum(const Parameters& parameters) : weights_(parameters.reals("weights")) {
    for (const Value& term : parameters.at("kernels").items) terms_.push_back(make<StringKernel>(term));
    if (weights_.empty()) weights_.assign(terms_.size(), 1 / static_cast<double>(terms_.size()));
    if (weights_.size() != terms_.size())
      throw parameters.at("weights").error("'weights' has {} numbers for {} kernels.", weights_.size(),
                                           terms_.size());
  }

  [[nodiscard]] Measurer lay_out(const Sequences& references, const Sequences& queries) const override {
    std::vector<Measurer> terms;
    for (const auto& term : terms_) terms.push_back(term->lay_out(references, queries));
    return [this, terms, count = references.size()](IndexSpan rows, float* results, std::size_t stride,
                                                    std::size_t first_needed) {
      Aligned<float> values(rows.size() * stride);
      std::fill_n(results, values.size(), 0.0F);
      for (std::size_t term = 0; term < terms.size(); ++term) {
        terms[term](rows, values.data(), stride, first_needed);
        const auto weight = static_cast<float>(weights_[term]);
        for (std::size_t start = 0; start < values.size(); start += stride) {
          for (std::size_t i = start + first_needed; i < start + count; ++i) results[i] += weight * values[i];
        }
      }
    };
  }

  [[nodiscard]] double pair_cost(double length) const override {
    double seconds = 0;
    for (const auto& term : terms_) seconds += term->pair_cost(length);
    return seconds;
  }

 private:
  std::vector<std::shared_ptr<const StringKernel>> terms_;
  std::vector<double> weights_;
};

class KernelPower : public StringKernel {
 public:
  explicit KernelPower(const Parameters& parameters)
      : base_(make<StringKernel>(parameters.at("kernel"))), function_(power_function(parameters.table())) {}

  [[nodiscard]] Measurer lay_out(const Sequences& references, const Sequences& queries) const override {
    return [this, base = base_->lay_out(references, queries)](IndexSpan rows, float* results,
                                                              std::size_t stride, std::size_t first_needed) {
      base(rows, results, stride, first_needed);
      svm_kernels().apply(function_, results, rows.size() * stride, results);
    };
  }

  [[nodiscard]] double pair_cost(double length) const override { return base_->pair_cost(length); }

 private:
  std::shared_ptr<const StringKernel> base_;
  KernelFunction function_;
};

}  // namespace

Method kernel_sum_method() {
  return {
      .name = "sum",
      .kind = "kernel",
      .summary = "A weighted sum of string kernels.",
      .parameters = {Parameter::part("kernels", "kernel", {}, "The terms.").list(),
                     Parameter::real("weights", Value::list(),
                                     "One for each term. The default is their mean.")
                         .inside(0, 1e6)
                         .list()},
      .make = construct<KernelSum>,
  };
}

Method kernel_power_method() {
  return {
      .name = "power",
      .kind = "kernel",
      .summary = "((K + coef0) / (1 + coef0)) ^ degree, for a string kernel K. It lets words interact.",
      .parameters = {Parameter::part("kernel", "kernel", {}, "The base."),
                     Parameter::integer("degree", 2, "The exponent.").between(1, 100),
                     Parameter::real("coef0", 0.0, "Keeps a share of the lower powers.").between(0, 1e6)},
      .make = construct<KernelPower>,
  };
}

}  // namespace seqsweep
