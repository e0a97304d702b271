#include "methods/trees/tree_settings.hpp"

#include <algorithm>
#include <cmath>

namespace seqsweep {
namespace {

std::size_t rows_meant(const Value& limit, std::size_t rows) {
  const bool is_share = limit.type == Value::Type::real;
  return static_cast<std::size_t>(is_share ? std::ceil(limit.real * static_cast<double>(rows)) : limit.real);
}

std::size_t columns_meant(const Value& limit, std::size_t columns) {
  const auto all = static_cast<double>(columns);
  double count = limit.type == Value::Type::real ? limit.real * all : limit.real;
  if (limit.is_text()) count = limit.text == "sqrt" ? std::sqrt(all) : all;
  if (limit.text == "log2") count = std::log2(all);
  return static_cast<std::size_t>(std::min(std::max(count, 1.0), all));
}

}  // namespace

TreeSettings::TreeSettings(const Parameters& parameters, std::size_t rows, std::size_t columns)
    : max_depth(parameters.is("max_depth", "none") ? rows : parameters.count("max_depth")),
      min_samples_leaf(std::max<std::size_t>(rows_meant(parameters.at("min_samples_leaf"), rows), 1)),
      max_features(columns_meant(parameters.at("max_features"), columns)) {
  if (!parameters.has("criterion")) criterion = Criterion::squared_error;
  if (parameters.is("criterion", "entropy") || parameters.is("criterion", "log_loss"))
    criterion = Criterion::entropy;
  min_samples_split = std::max(rows_meant(parameters.at("min_samples_split"), rows), 2 * min_samples_leaf);
}

Parameter criterion_parameter() {
  return Parameter::choice("criterion", {"gini", "entropy", "log_loss"},
                           "`entropy` and `log_loss` are information gain.");
}

std::vector<Parameter> tree_parameters(std::vector<Parameter> own, Value max_depth, Value max_features) {
  own.insert(own.end(),
             {
                 Parameter::integer("max_depth", std::move(max_depth), "Splits from root to leaf.")
                     .at_least(1)
                     .or_words({"none"}),
                 Parameter::count_or_share("min_samples_split", 2, "Rows that a node needs to be split."),
                 Parameter::count_or_share("min_samples_leaf", 1, "Rows that a leaf needs."),
                 Parameter::count_or_share("max_features", std::move(max_features),
                                           "Columns drawn for each split; `none` is all.")
                     .or_words({"sqrt", "log2", "none"}),
             });
  return own;
}

double tree_cost(const Parameters& parameters, const Shape& shape) {
  const TreeSettings settings(parameters, static_cast<std::size_t>(shape.rows),
                              static_cast<std::size_t>(shape.columns));
  const double depth = std::min(static_cast<double>(settings.max_depth), std::log2(shape.rows + 2));
  return 1e-5 +
         depth * shape.rows * (3e-9 + 5e-10 * static_cast<double>(settings.max_features) * shape.cell_cost);
}

}  // namespace seqsweep
