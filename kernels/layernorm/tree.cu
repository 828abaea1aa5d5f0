// Step 2: one row a block.
//
// Neighbouring threads now read neighbouring elements. Each takes its share of the row, and a tree
// in shared memory combines the shares. The row is still read three times.
#include "common/row_launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
__global__ void layernorm_tree(RowCall<T> matrix) {
  const RowCall<T> row = matrix.row(blockIdx.x);
  const auto count = static_cast<float>(row.cols);
  float sum = 0;
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += blockDim.x) sum += row[col];
  const float mean = tree_total(sum) / count;
  float squares = 0;
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += blockDim.x)
    squares += (row[col] - mean) * (row[col] - mean);
  const float scale = rsqrtf(tree_total(squares) / count + row.eps);
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += blockDim.x)
    row.y[col] = static_cast<T>((row[col] - mean) * scale * row.weight_at(col) + row.bias_at(col));
}

template <typename T>
using TreeLayerNorm = BlockPerRow<T, layernorm_tree<T>>;

const RowVariant<TreeLayerNorm> layernorm(row_variant("layernorm", "tree", BlockChoice::sweep));

}  // namespace
}  // namespace warpgauge
