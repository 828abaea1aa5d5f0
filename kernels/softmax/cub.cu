// Step 3: the maximum and the sum in one pass, joined by CUB's block reduction.
//
// This is the online softmax (Milakov and Gimelshein, 2018). A sum is kept against the maximum so
// far, and is rescaled when that rises. The row is read twice.
#include <cfloat>

#include "common/row_cub.cuh"

namespace warpgauge {
namespace {

// The sum of exp(x - most) over some elements.
struct ScaledSum {
  float most;
  float sum;
};

template <typename T>
__global__ void softmax_cub(RowCall<T> matrix) {
  const RowCall<T> row = matrix.row(blockIdx.x);
  const auto combine = [](ScaledSum one, ScaledSum other) {
    if (one.most < other.most)
      return ScaledSum{other.most, other.sum + one.sum * expf(one.most - other.most)};
    return ScaledSum{one.most, one.sum + other.sum * expf(other.most - one.most)};
  };
  // Starting from the lowest finite value, a masked element adds exp(-infinity) and not NaN.
  ScaledSum own{-FLT_MAX, 0};
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += cub_row_threads)
    own = combine(own, {row[col], 1});
  const auto [most, sum] = cub_reduce(own, combine);
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += cub_row_threads)
    row.y[col] = static_cast<T>(expf(row[col] - most) / sum);
}

template <typename T>
using CubSoftmax = BlockPerRow<T, softmax_cub<T>, cub_row_threads>;

const RowVariant<CubSoftmax> softmax(row_variant("softmax", "cub", BlockChoice::variant));

}  // namespace
}  // namespace warpgauge
