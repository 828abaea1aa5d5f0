// Step 1: the formula as it is written, one row a thread.
//
// Subtracting the maximum keeps every exponential at or below 1; without that, a logit of 89
// overflows. The row is read three times, and neighbouring threads read a whole row apart, so their
// loads do not coalesce.
#include "common/row_launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
__global__ void softmax_naive(RowCall<T> matrix) {
  if (thread_index() >= matrix.rows) return;
  const RowCall<T> row = matrix.row(thread_index());
  float most = -INFINITY;
#pragma unroll 8
  for (std::uint64_t col = 0; col < row.cols; ++col) most = fmaxf(most, row[col]);
  float sum = 0;
#pragma unroll 8
  for (std::uint64_t col = 0; col < row.cols; ++col) sum += expf(row[col] - most);
#pragma unroll 8
  for (std::uint64_t col = 0; col < row.cols; ++col)
    row.y[col] = static_cast<T>(expf(row[col] - most) / sum);
}

template <typename T>
using NaiveSoftmax = ThreadPerRow<T, softmax_naive<T>>;

const RowVariant<NaiveSoftmax> softmax(
    {.operation = "softmax", .name = "naive", .block = BlockChoice::variant, .extra = true});

}  // namespace
}  // namespace warpgauge
