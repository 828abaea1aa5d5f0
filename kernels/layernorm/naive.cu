// Step 1: the formula as it is written, one row a thread.
//
// The variance has a pass of its own. E[x^2] - E[x]^2 would save that, but it cancels when the mean
// is large, and can even be negative. Neighbouring threads read a whole row apart, so their loads
// do not coalesce.
#include "common/row_launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
__global__ void layernorm_naive(RowCall<T> matrix) {
  if (thread_index() >= matrix.rows) return;
  const RowCall<T> row = matrix.row(thread_index());
  const auto count = static_cast<float>(row.cols);
  float sum = 0;
#pragma unroll 8
  for (std::uint64_t col = 0; col < row.cols; ++col) sum += row[col];
  const float mean = sum / count;
  float squares = 0;
#pragma unroll 8
  for (std::uint64_t col = 0; col < row.cols; ++col)
    squares += (row[col] - mean) * (row[col] - mean);
  const float scale = rsqrtf(squares / count + row.eps);
#pragma unroll 8
  for (std::uint64_t col = 0; col < row.cols; ++col)
    row.y[col] = static_cast<T>((row[col] - mean) * scale * row.weight_at(col) + row.bias_at(col));
}

template <typename T>
using NaiveLayerNorm = ThreadPerRow<T, layernorm_naive<T>>;

const RowVariant<NaiveLayerNorm> layernorm(
    {.operation = "layernorm", .name = "naive", .block = BlockChoice::variant, .extra = true});

}  // namespace
}  // namespace warpgauge
