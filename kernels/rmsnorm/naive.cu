// Step 1: the formula as it is written, one row a thread.
//
// The squares are added in f32: a 16-bit sum stops growing after a few hundred terms. Neighbouring
// threads read a whole row apart, so their loads do not coalesce.
#include "common/row_launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
__global__ void rmsnorm_naive(RowCall<T> matrix) {
  if (thread_index() >= matrix.rows) return;
  const RowCall<T> row = matrix.row(thread_index());
  float squares = 0;
#pragma unroll 8
  for (std::uint64_t col = 0; col < row.cols; ++col) squares += row[col] * row[col];
  const float scale = rsqrtf(squares / static_cast<float>(row.cols) + row.eps);
#pragma unroll 8
  for (std::uint64_t col = 0; col < row.cols; ++col)
    row.y[col] = static_cast<T>(row[col] * scale * row.weight_at(col));
}

template <typename T>
using NaiveRmsNorm = ThreadPerRow<T, rmsnorm_naive<T>>;

const RowVariant<NaiveRmsNorm> rmsnorm(
    {.operation = "rmsnorm", .name = "naive", .block = BlockChoice::variant, .extra = true});

}  // namespace
}  // namespace warpgauge
