#include "numeric/blas.hpp"

#include <cblas.h>
#include <f77blas.h>

#include <mutex>
#include <stdexcept>

#include "numeric/simd/cholesky_kernels.hpp"

// OpenBLAS has all of LAPACK, but its header declares only a part.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void dsyevr_(const char* job, const char* range, const char* triangle, const blasint* order,
                        double* matrix, const blasint* stride, const double* lowest_value,
                        const double* highest_value, const blasint* first, const blasint* last,
                        const double* tolerance, blasint* found, double* values, double* vectors,
                        const blasint* vector_stride, blasint* supports, double* work,
                        const blasint* work_size, blasint* integer_work, const blasint* integer_work_size,
                        blasint* status, std::size_t job_length, std::size_t range_length,
                        std::size_t triangle_length);

namespace seqsweep {
namespace {

blasint size(std::size_t count) {
  return static_cast<blasint>(count);
}

}  // namespace

void add_column_products(const double* values, std::size_t rows, std::size_t columns, double scale,
                         SquareMatrix& products) {
  use_one_blas_thread();
  cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, size(columns), size(rows), scale, values, size(columns),
              1, products.values.data(), size(products.stride));
}

bool solve_positive_definite(SquareMatrix& matrix, std::span<double> right_side) {
  if (matrix.size <= kMostCholeskyOrder)
    return cholesky_kernels().solve(matrix.values.data(), matrix.size, matrix.stride, right_side.data());
  use_one_blas_thread();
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

void multiply_blocks(Operand a, Operand b, std::size_t rows, std::size_t columns, std::size_t depth,
                     float kept, float* product, std::size_t stride) {
  use_one_blas_thread();
  const auto form = [](Operand operand) { return operand.transposed ? CblasTrans : CblasNoTrans; };
  cblas_sgemm(CblasRowMajor, form(a), form(b), size(rows), size(columns), size(depth), 1, a.values,
              size(a.stride), b.values, size(b.stride), kept, product, size(stride));
}

std::vector<double> decompose_symmetric(double* matrix, std::size_t order, std::size_t most) {
  if (order == 0) return {};
  use_one_blas_thread();
  // For over a quarter of them, LAPACK's way of finding all is the faster.
  const std::size_t count = 4 * most > order ? order : most;
  std::vector<double> values(order);
  std::vector<double> vectors(order * count);
  // LAPACK's stated minimum, and room for its blocked reduction.
  std::vector<double> work(100 * order);
  std::vector<blasint> integer_work(10 * order);
  std::vector<blasint> supports(2 * order);
  const blasint n = size(order);
  const blasint first = size(order - count + 1);
  const blasint work_size = size(work.size());
  const blasint integer_work_size = size(integer_work.size());
  const double by_default = 0;
  blasint found = 0;
  blasint status = 0;
  dsyevr_("V", "I", "L", &n, matrix, &n, &by_default, &by_default, &first, &n, &by_default, &found,
          values.data(), vectors.data(), &n, supports.data(), work.data(), &work_size, integer_work.data(),
          &integer_work_size, &status, 1, 1, 1);
  if (status != 0) throw std::runtime_error("an eigendecomposition did not converge");
  const std::size_t kept = std::min(most, count);
  std::ranges::copy(std::span(vectors).last(kept * order), matrix);
  return {&values[count - kept], values.data() + count};
}

// Tasks are the unit of parallel work, and a threaded BLAS would round differently for each thread count.
void use_one_blas_thread() {
  static std::once_flag once;
  std::call_once(once, openblas_set_num_threads, 1);
}

double long_dot(std::span<const double> a, std::span<const double> b) {
  use_one_blas_thread();
  return cblas_ddot(size(a.size()), a.data(), 1, b.data(), 1);
}

}  // namespace seqsweep
