// Every kernel against the plain definition, for each instruction set, storage and awkward size.

#include "numeric/blas.hpp"
#include "numeric/kernel_rows.hpp"
#include "numeric/neighbours.hpp"
#include "numeric/products.hpp"
#include "support.hpp"

namespace seqsweep {
namespace {

using Numeric = ForEachKernel;

void for_each_matrix(const std::function<void(const FeatureMatrix&)>& check) {
  for (const Storage storage : kAllStorages) {
    for (const auto& [rows, columns] : {std::pair(1, 1), {7, 65}, {70, 33}, {33, 130}, {300, 9}, {20, 260}}) {
      SCOPED_TRACE(fmt::format("storage {}, {} x {}", static_cast<int>(storage), rows, columns));
      check(random_matrix(rows, columns, storage, rows));
    }
  }
}

double plain_measure(Measure measure, const FeatureMatrix& a, std::size_t i, const FeatureMatrix& b,
                     std::size_t j) {
  double sum = 0;
  for (std::size_t column = 0; column < a.columns(); ++column) {
    const double x = a.at(i, column);
    const double y = b.at(j, column);
    sum +=
        std::array{x * y, (x - y) * (x - y), std::abs(x - y), x != y ? 1.0 : 0.0}[static_cast<int>(measure)];
  }
  return sum;
}

TEST_P(Numeric, TakesRowsAndColumns) {
  for_each_matrix([](const FeatureMatrix& matrix) {
    Indices rows = all_indices(matrix.rows());
    Random(Seed{1}).shuffle(rows);
    const Indices columns =
        indices_where(matrix.columns(), [](std::size_t column) { return column % 3 != 1; });
    const FeatureMatrix taken = matrix.take_rows(rows).take_columns(columns);
    const FeatureMatrix joined =
        FeatureMatrix::concatenate(std::array{random_matrix(rows.size(), 5, Storage::bits, 1), taken});
    std::vector<float> by_column(matrix.columns() * padded(rows.size()), -1);
    copy_by_column(matrix, rows, by_column.data());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (std::size_t j = 0; j < columns.size(); ++j) {
        ASSERT_EQ(joined.at(i, 5 + j), matrix.at(rows[i], columns[j]));
        ASSERT_EQ(by_column[columns[j] * padded(rows.size()) + i], taken.at(i, j));
      }
    }
  });
}

TEST_P(Numeric, CountsRowsOfBitsExactly) {
  for (const std::size_t columns : {1, 64, 164, 449, 1000}) {
    FeatureData bits(Storage::bits, 900, columns);
    Random random(Seed{columns});
    // Columns of nothing but ones would overflow a counter that is too narrow.
    for (std::size_t cell = 0; cell < bits.rows * columns; ++cell)
      bits.put(cell / columns, cell % columns, cell % columns % 5 == 0 || random.below(2) == 0 ? 1 : 0);
    const FeatureMatrix matrix(std::move(bits));
    const Indices rows = indices_where(matrix.rows(), [](std::size_t row) { return row % 3 != 1; });
    std::vector<double> sums(padded(columns));
    add_rows(matrix, rows, std::vector<float>(matrix.rows(), 1).data(), sums.data());
    for (const std::size_t row : rows)
      matrix.for_each_nonzero(row, [&](std::size_t column, float value) { sums[column] -= value; });
    EXPECT_THAT(sums, testing::Each(0)) << columns;
  }
}

TEST_P(Numeric, MultipliesOnBothSides) {
  for_each_matrix([](const FeatureMatrix& matrix) {
    Random random(Seed{2});
    std::vector<double> weights(matrix.columns());
    std::vector<float> row_weights(matrix.rows());
    for (double& weight : weights) weight = random.uniform() - 0.5;
    for (float& weight : row_weights) weight = static_cast<float>(random.uniform() - 0.5);
    std::vector<float> products(matrix.rows());
    std::vector<double> sums(padded(matrix.columns()));
    multiply(matrix, weights, 2, products.data());
    add_rows(matrix, all_indices(matrix.rows()), row_weights.data(), sums.data());
    for (std::size_t row = 0; row < matrix.rows(); ++row) {
      double product = 2;
      matrix.for_each_nonzero(row, [&](std::size_t column, float value) {
        product += weights[column] * value;
        sums[column] -= row_weights[row] * value;
      });
      ASSERT_NEAR(products[row], product, 1e-4);
    }
    EXPECT_THAT(sums, testing::Each(testing::DoubleNear(0, 1e-4)));
  });
}

TEST_P(Numeric, ColumnProductsIncludeTheIntercept) {
  for_each_matrix([](const FeatureMatrix& matrix) {
    const Indices rows = indices_where(matrix.rows(), [](std::size_t row) { return row % 4 != 3; });
    SquareMatrix products(matrix.columns() + 1);
    column_products(matrix, rows, 0.5, products);
    const auto value = [&](std::size_t row, std::size_t column) {
      return column < matrix.columns() ? matrix.at(row, column) : 1.0;
    };
    for (std::size_t i = 0; i < products.size; i += 1 + i / 20) {
      for (std::size_t j = i; j < products.size; ++j) {
        double sum = 0;
        for (const std::size_t row : rows) sum += value(row, i) * value(row, j) / 2;
        ASSERT_NEAR(products(i, j), sum, 1e-9);
      }
    }
  });
}

TEST_P(Numeric, FindsTheNearestRows) {
  for_each_matrix([](const FeatureMatrix& references) {
    const FeatureMatrix queries = random_matrix(8, references.columns(), references.storage(), 99);
    for (const Measure measure : {Measure::squared_distance, Measure::manhattan, Measure::hamming}) {
      for (const std::size_t k : {std::min<std::size_t>(3, references.rows()), references.rows()}) {
        const std::vector<Neighbour> found = nearest_rows(references, queries, measure, k);
        for (std::size_t query = 0; query < queries.rows(); ++query) {
          std::vector<std::pair<double, std::uint32_t>> all(references.rows());
          for (std::uint32_t row = 0; row < all.size(); ++row)
            all[row] = {plain_measure(measure, queries, query, references, row), row};
          std::ranges::sort(all);
          const bool is_exact = references.storage() <= Storage::counts;
          for (std::size_t place = 0; place < k; ++place) {
            ASSERT_NEAR(found[query * k + place].distance, all[place].first, 1e-3);
            ASSERT_TRUE(!is_exact || found[query * k + place].row == all[place].second);
          }
        }
      }
    }
  });
}

TEST_P(Numeric, SolvesPositiveDefiniteSystemsOfEveryOrder) {
  for (const std::size_t columns : {1, 2, 3, 4, 6, 15, 16, 64, 70, 127, 128}) {
    const FeatureMatrix matrix = random_matrix(200, columns, Storage::bits, columns);
    SquareMatrix products(columns + 1);
    column_products(matrix, all_indices(matrix.rows()), 1, products);
    std::vector<double> sides(columns + 1);
    for (std::size_t i = 0; i <= columns; ++i) {
      for (std::size_t j = 0; j <= columns; ++j)
        sides[i] += products(std::min(i, j), std::max(i, j)) * static_cast<double>(j);
    }
    SquareMatrix indefinite = products;
    indefinite(columns, columns) = 0;
    ASSERT_TRUE(solve_positive_definite(products, sides));
    for (std::size_t i = 0; i <= columns; ++i) ASSERT_NEAR(sides[i], static_cast<double>(i), 1e-7) << columns;
    EXPECT_FALSE(solve_positive_definite(indefinite, sides));
  }
}

std::vector<double> kernel_sums(const FeatureMatrix& matrix, const KernelFunction& kernel) {
  std::vector<double> sums(matrix.rows());
  KernelRows(feature_operands(matrix, matrix, kernel.measure()), kernel)
      .add_rows(all_indices(matrix.rows()), std::vector<float>(matrix.rows(), 0.5F), sums);
  return sums;
}

TEST_P(Numeric, KernelRowsAreTheSameBitsWithAndWithoutSharing) {
  for_each_matrix([](const FeatureMatrix& matrix) {
    for (const std::size_t every : {1, 5}) {
      const Indices rows = indices_where(matrix.rows(), [&](std::size_t row) { return row % every == 0; });
      const FeatureMatrix part = matrix.take_rows(rows);
      for (int kind = 0; kind < 4; ++kind) {
        const KernelFunction kernel{static_cast<KernelFunction::Kind>(kind), 0.01F, 0.5F, 2};
        const std::vector<double> sums = kernel_sums(part, kernel);
        ASSERT_EQ(kernel_sums(matrix.as_source().take_rows(rows), kernel), sums);
        double expected = 0;
        for (std::size_t row = 0; row < part.rows(); ++row) {
          const double x = plain_measure(kernel.measure(), part, 0, part, row);
          expected += std::array{std::exp(-0.01 * x), x, std::pow(0.01 * x + 0.5, 2),
                                 std::tanh(0.01 * x + 0.5)}[kind] /
                      2;
        }
        ASSERT_NEAR(sums[0], expected, 1e-5 * (1 + expected));
      }
    }
  });
}

struct RowsAdded {
  std::vector<double> sums;
  std::size_t measured = 0;
};

/// Goes five times over all rows, in a new order each time.
RowsAdded add_rows_within(std::size_t budget) {
  constexpr std::size_t kRows = 200;
  RowsAdded added{std::vector<double>(kRows)};
  const Measurer measure = [&](IndexSpan queries, float* results, std::size_t stride, std::size_t /*first*/) {
    for (std::size_t i = 0; i < queries.size() * stride; ++i)
      results[i] = static_cast<float>(queries[i / stride] * (i % stride) % 101);
    added.measured += queries.size();
  };
  Indices rows = all_indices(kRows);
  KernelRows kernel({rows, rows, nullptr, [&](IndexSpan /*references*/) { return Measurer(measure); }},
                    {.kind = KernelFunction::Kind::linear});
  set_cache_budget(budget);
  Random random(Seed{1});
  for (int round = 0; round < 5; ++round) {
    random.shuffle(rows);
    kernel.add_rows(rows, std::vector<float>(rows.begin(), rows.end()), added.sums);
  }
  set_cache_budget(kDefaultCacheBudget);
  return added;
}

TEST_P(Numeric, KeptKernelRowsSaveWorkAndChangeNoBit) {
  const RowsAdded none = add_rows_within(0);
  const RowsAdded some = add_rows_within(120'000);
  const RowsAdded all = add_rows_within(kDefaultCacheBudget);
  EXPECT_EQ(none.measured, 1000);
  EXPECT_GT(some.measured, 400);
  EXPECT_LT(some.measured, 900);
  EXPECT_EQ(all.measured, 200);
  EXPECT_EQ(some.sums, none.sums);
  EXPECT_EQ(all.sums, none.sums);
}

INSTANTIATE_TEST_SUITE_P(Kernels, Numeric, testing::ValuesIn(available_kernels()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace seqsweep
