// Step 3: CUB's block reduction in place of the tree.
//
// It adds within each warp by shuffles, so it needs two barriers where the tree has ten. The row is
// still read twice, one element at a time.
#include "common/row_cub.cuh"

namespace warpgauge {
namespace {

template <typename T>
__global__ void rmsnorm_cub(RowCall<T> matrix) {
  const RowCall<T> row = matrix.row(blockIdx.x);
  float squares = 0;
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += cub_row_threads)
    squares += row[col] * row[col];
  squares = cub_reduce(squares, [](float one, float other) { return one + other; });
  const float scale = rsqrtf(squares / static_cast<float>(row.cols) + row.eps);
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += cub_row_threads)
    row.y[col] = static_cast<T>(row[col] * scale * row.weight_at(col));
}

template <typename T>
using CubRmsNorm = BlockPerRow<T, rmsnorm_cub<T>, cub_row_threads>;

const RowVariant<CubRmsNorm> rmsnorm(row_variant("rmsnorm", "cub", BlockChoice::variant));

}  // namespace
}  // namespace warpgauge
