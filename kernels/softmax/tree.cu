// Step 2: one row a block.
//
// Neighbouring threads now read neighbouring elements. Each takes its share of the row, and a tree
// in shared memory combines the shares. The row is still read three times.
#include "common/row_launch.cuh"

namespace warpgauge {
namespace {

template <typename T>
__global__ void softmax_tree(RowCall<T> matrix) {
  const RowCall<T> row = matrix.row(blockIdx.x);
  float most = -INFINITY;
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += blockDim.x)
    most = fmaxf(most, row[col]);
  most = tree_reduce(most, [](float one, float other) { return fmaxf(one, other); });
  float sum = 0;
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += blockDim.x)
    sum += expf(row[col] - most);
  sum = tree_total(sum);
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += blockDim.x)
    row.y[col] = static_cast<T>(expf(row[col] - most) / sum);
}

template <typename T>
using TreeSoftmax = BlockPerRow<T, softmax_tree<T>>;

const RowVariant<TreeSoftmax> softmax(row_variant("softmax", "tree", BlockChoice::sweep));

}  // namespace
}  // namespace warpgauge
