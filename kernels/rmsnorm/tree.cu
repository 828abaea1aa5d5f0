// Step 2: one row a block.
//
// Neighbouring threads now read neighbouring elements. Each adds up its share of the squares, and a
// tree in shared memory combines the shares.
#include "common/row_launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
__global__ void rmsnorm_tree(RowCall<T> matrix) {
  const RowCall<T> row = matrix.row(blockIdx.x);
  float squares = 0;
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += blockDim.x)
    squares += row[col] * row[col];
  squares = tree_total(squares);
  const float scale = rsqrtf(squares / static_cast<float>(row.cols) + row.eps);
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += blockDim.x)
    row.y[col] = static_cast<T>(row[col] * scale * row.weight_at(col));
}

template <typename T>
using TreeRmsNorm = BlockPerRow<T, rmsnorm_tree<T>>;

const RowVariant<TreeRmsNorm> rmsnorm(row_variant("rmsnorm", "tree", BlockChoice::sweep));

}  // namespace
}  // namespace warpgauge
