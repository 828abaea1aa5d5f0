// Step 3: the mean and the variance in one pass, joined by CUB's block reduction.
//
// This is Welford's method, with the merge of Chan, Golub and LeVeque. The squares are kept around
// the mean so far, so nothing cancels. The row is read twice.
#include "common/row_cub.cuh"

namespace warpgauge {
namespace {

// Of some elements.
struct Moments {
  float count;
  float mean;
  float squares;  // of their distances from the mean
};

template <typename T>
__global__ void layernorm_cub(RowCall<T> matrix) {
  const RowCall<T> row = matrix.row(blockIdx.x);
  const auto combine = [](Moments one, Moments other) {
    if (other.count == 0) return one;
    const float count = one.count + other.count;
    const float gap = other.mean - one.mean;
    const float share = other.count / count;
    return Moments{count, one.mean + gap * share,
                   one.squares + other.squares + gap * gap * one.count * share};
  };
  Moments own{};
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += cub_row_threads)
    own = combine(own, {1, row[col], 0});
  const auto [count, mean, squares] = cub_reduce(own, combine);
  const float scale = rsqrtf(squares / count + row.eps);
#pragma unroll 8
  for (std::uint64_t col = threadIdx.x; col < row.cols; col += cub_row_threads)
    row.y[col] = static_cast<T>((row[col] - mean) * scale * row.weight_at(col) + row.bias_at(col));
}

template <typename T>
using CubLayerNorm = BlockPerRow<T, layernorm_cub<T>, cub_row_threads>;

const RowVariant<CubLayerNorm> layernorm(row_variant("layernorm", "cub", BlockChoice::variant));

}  // namespace
}  // namespace warpgauge
