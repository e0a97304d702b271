#include "numeric/blas.hpp"

#include <cblas.h>
#include <f77blas.h>

#include <mutex>

namespace seqsweep {
namespace {

// Tasks are the unit of parallel work, and a threaded BLAS would round differently for each thread count.
void use_one_thread() {
  static std::once_flag once;
  std::call_once(once, openblas_set_num_threads, 1);
}

blasint size(std::size_t count) {
  return static_cast<blasint>(count);
}

}  // namespace

void add_column_products(const double* values, std::size_t rows, std::size_t columns, double scale,
                         SquareMatrix& products) {
  use_one_thread();
  cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, size(columns), size(rows), scale, values, size(columns),
              1, products.values.data(), size(products.stride));
}

bool solve_positive_definite(SquareMatrix& matrix, std::span<double> right_side) {
  use_one_thread();
  char triangle = 'L';  // LAPACK is column-major.
  blasint order = size(matrix.size);
  blasint stride = size(matrix.stride);
  blasint failed_minor = 0;
  BLASFUNC(dpotrf)(&triangle, &order, matrix.values.data(), &stride, &failed_minor);
  if (failed_minor != 0) return false;
  for (const CBLAS_TRANSPOSE side : {CblasNoTrans, CblasTrans}) {
    cblas_dtrsv(CblasColMajor, CblasLower, side, CblasNonUnit, order, matrix.values.data(), stride,
                right_side.data(), 1);
  }
  return true;
}

}  // namespace seqsweep
