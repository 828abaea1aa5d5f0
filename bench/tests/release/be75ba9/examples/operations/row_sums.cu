// Row sums on the GPU, one warp a row.
#include <warpgauge/cuda.cuh>

namespace {
using namespace warpgauge;

template <typename T>
__global__ void row_sums(const T* matrix, std::uint64_t rows, std::uint64_t cols, T* sums) {
  const std::uint64_t row = thread_index() / 32;
  if (row >= rows) return;
  T sum = 0;
  for (std::uint64_t col = threadIdx.x % 32; col < cols; col += 32) sum += matrix[row * cols + col];
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(0xffffffffU, sum, step);
  if (threadIdx.x % 32 == 0) sums[row] = sum;
}

template <typename T>
struct Warps {
  static std::uint64_t rows(const Problem& p) { return ceil_div(p.size, p.axis("cols")); }
  static Plan plan(const Problem& p) {
    if (p.block % 32 != 0) return Plan::refused("A block must be whole warps.");
    return {.passes = {pass_of(row_sums<T>, ceil_div(32 * rows(p), p.block), p.block)}};
  }
  static void enqueue(const Call& c) {
    launch(c, 0, row_sums<T>, c.buffer<T>("matrix"), rows(c.problem), c.problem.axis("cols"),
           c.buffer<T>("sums"));
  }
};
const CudaVariant<Warps, float, double> warps({"row_sums", "warps"});

}  // namespace
