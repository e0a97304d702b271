#pragma once

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "seqsweep/indices.hpp"
#include "store/hdf5.hpp"

/// The layout of a store, which docs/store.md describes. A table is a group with one array a column.
/// Released layouts must stay readable: add columns and tables, or raise kFormatVersion and migrate.
namespace seqsweep::tables {

inline constexpr std::int64_t kFormatVersion = 1;

using Texts = std::vector<std::string>;
using Numbers = std::vector<double>;
using Signed = std::vector<std::int32_t>;

/// Names a table, and lists its columns in the order that rows are given in.
#define SEQSWEEP_TABLE(name, ...)                       \
  static constexpr const char* kName = name;            \
  static constexpr const char* kColumns = #__VA_ARGS__; \
  auto columns() {                                      \
    return std::tie(__VA_ARGS__);                       \
  }

struct Job {
  Texts text, resolved;
  Indices keeps_every_repeat;
  SEQSWEEP_TABLE("job", text, resolved, keeps_every_repeat)
};

struct Runs {
  Indices number, ranks, workers;
  Texts started, version, commit, command, host, cpu;
  SEQSWEEP_TABLE("runs", number, started, version, commit, command, host, cpu, ranks, workers)
};

struct Data {
  Texts name, checksum;
  Indices positive;
  SEQSWEEP_TABLE("data", name, checksum, positive)
};

struct Classes {
  Indices data;
  Texts name;
  SEQSWEEP_TABLE("classes", data, name)
};

struct Records {
  Indices data, label;
  Texts id;
  SEQSWEEP_TABLE("records", data, id, label)
};

struct Composition {
  Indices data, length;
  Numbers gc;
  SEQSWEEP_TABLE("composition", data, length, gc)
};

struct DataDetails {
  Indices training_count;
  Signed shuffle_of;
  SEQSWEEP_TABLE("data_details", training_count, shuffle_of)
};

struct Evaluations {
  Indices data;
  Texts name, scheme, metric;
  SEQSWEEP_TABLE("evaluations", data, name, scheme, metric)
};

struct Groups {
  Indices evaluation, group;
  SEQSWEEP_TABLE("groups", evaluation, group)
};

struct Splits {
  Indices evaluation, repeat, fold, row;
  SEQSWEEP_TABLE("splits", evaluation, repeat, fold, row)
};

struct Pipelines {
  Texts name, fit_on;
  SEQSWEEP_TABLE("pipelines", name, fit_on)
};

struct Factors {
  Indices pipeline;
  Texts key, value;
  SEQSWEEP_TABLE("factors", pipeline, key, value)
};

struct Cells {
  Indices pipeline;
  Texts label, definition;
  SEQSWEEP_TABLE("cells", pipeline, label, definition)
};

struct Published {
  Indices pipeline;
  Texts metric;
  Numbers value;
  SEQSWEEP_TABLE("published", pipeline, metric, value)
};

struct Trials {
  Indices evaluation, pipeline;
  Texts identity, skipped;
  SEQSWEEP_TABLE("trials", evaluation, pipeline, identity, skipped)
};

struct Results {
  Indices trial, repeat, fold;
  Numbers n_features;
  SEQSWEEP_TABLE("results", trial, repeat, fold, n_features)
};

struct Failures {
  Indices result;
  Signed cell;
  Texts message;
  SEQSWEEP_TABLE("failures", result, cell, message)
};

/// Its group also has the matrix `scores`, with a column for each class.
struct Predictions {
  Indices result, row, label, predicted;
  SEQSWEEP_TABLE("predictions", result, row, label, predicted)
};

struct Metrics {
  Indices trial, repeat;
  Signed fold;
  Texts metric;
  Numbers value;
  SEQSWEEP_TABLE("metrics", trial, repeat, fold, metric, value)
};

struct Grid {
  Indices result, cell;
  Numbers score;
  SEQSWEEP_TABLE("grid", result, cell, score)
};

struct Winners {
  Indices result, cell;
  Texts refit;
  SEQSWEEP_TABLE("winners", result, cell, refit)
};

struct Selected {
  Indices result, position;
  Signed member;
  Texts selector, feature;
  SEQSWEEP_TABLE("selected", result, member, selector, position, feature)
};

struct Frequencies {
  Indices trial;
  Texts selector, feature;
  Numbers frequency;
  SEQSWEEP_TABLE("frequencies", trial, selector, feature, frequency)
};

struct Overlaps {
  Indices trial, fits;
  Texts selector;
  Numbers mean_size, mean_shared;
  SEQSWEEP_TABLE("overlaps", trial, selector, fits, mean_size, mean_shared)
};

struct Curves {
  Indices result, step;
  Signed member;
  Texts name;
  Numbers value;
  SEQSWEEP_TABLE("curves", result, member, name, step, value)
};

struct Timings {
  Indices trial, repeat, fold, index, run, worker;
  Texts task, kernel;
  Numbers start, seconds;
  SEQSWEEP_TABLE("timings", trial, repeat, fold, task, index, run, worker, start, seconds, kernel)
};

/// Its group also has `bytes`: the tasks' serialized results, end to end.
struct Parts {
  Texts task, fold;
  Indices failed, size;
  SEQSWEEP_TABLE("parts", task, fold, failed, size)
};

/// Appends a row, given in the order of the table's columns.
template <class Table, class... Cells>
void add_row(Table& table, const Cells&... cells) {
  std::apply([&](auto&... column) { (column.emplace_back(cells), ...); }, table.columns());
}

/// Calls `visit(name, column)` for each column.
template <class Table>
void for_each_column(Table& table, auto visit) {
  std::string_view names = Table::kColumns;
  const auto next_name = [&] {
    const std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(name.size() + 2, names.size()));
    return std::string(name);
  };
  std::apply([&](auto&... column) { (visit(next_name(), column), ...); }, table.columns());
}

template <class Table>
hdf5::Group write(const hdf5::Group& file, Table table) {
  hdf5::Group group = file.create_group(Table::kName);
  for_each_column(table, [&](const std::string& name, const auto& column) { group.write(name, column); });
  return group;
}

/// Calls `visit` with the cells of each row, in the order of the table's columns.
template <class Table>
void read_rows(const hdf5::Group& file, auto visit) {
  const hdf5::Group group = file.open_group(Table::kName);
  constexpr std::size_t kBatchRows = 1 << 18;
  Table table;
  std::vector<std::size_t> lengths;
  for_each_column(
      table, [&](const std::string& name, const auto& /*column*/) { lengths.push_back(group.rows(name)); });
  if (std::ranges::min(lengths) != std::ranges::max(lengths))
    throw std::runtime_error(std::string("ragged table ") + Table::kName);
  for (std::size_t first = 0; first < lengths.front(); first += kBatchRows) {
    for_each_column(table, [&]<class Item>(const std::string& name, std::vector<Item>& column) {
      column = group.read<Item>(name, first, kBatchRows);
    });
    for (std::size_t row = 0; row < std::min(kBatchRows, lengths.front() - first); ++row)
      std::apply([&](auto&... column) { visit(column.at(row)...); }, table.columns());
  }
}

}  // namespace seqsweep::tables
