// The two operations on the GPU, one warp a row.
#include <warpgauge/cuda.cuh>

namespace {
using namespace warpgauge;

template <typename T>
__global__ void add_rmsnorm(const T* x, const T* residual, const T* weight, T* y, T* sum,
                            std::uint64_t cols, float eps) {
  const std::uint64_t first = blockIdx.x * cols;
  float squares = 0;
  for (std::uint64_t i = first + threadIdx.x; i < first + cols; i += 32) {
    sum[i] = T(float(x[i]) + float(residual[i]));
    squares += float(sum[i]) * float(sum[i]);
  }
  for (int step = 16; step > 0; step /= 2) squares += __shfl_xor_sync(0xffffffffU, squares, step);
  const float scale = rsqrtf(squares / float(cols) + eps);
  for (std::uint64_t i = threadIdx.x; i < cols; i += 32)
    y[first + i] = T(float(sum[first + i]) * scale * float(weight[i]));
}

template <typename T>
struct AddRmsNorm {
  static Plan plan(const Problem& p) { return {.passes = {pass_of(add_rmsnorm<T>, p.rows(), 32)}}; }
  static void enqueue(const Call& c) {
    launch(c, 0, add_rmsnorm<T>, c.buffer<T>("x"), c.buffer<T>("residual"), c.buffer<T>("weight"),
           c.buffer<T>("y"), c.buffer<T>("sum"), c.problem.cols(), float(c.scalar("eps")));
  }
};
const CudaVariant<AddRmsNorm, float, __half, __nv_bfloat16> add_rmsnorm_warp(
    {.operation = "add_rmsnorm",
     .name = "warp",
     .block = BlockChoice::variant,
     .batch_invariant = true});

template <typename T>
__global__ void quantise(const T* x, std::int8_t* q, float* scales, std::uint64_t cols) {
  const std::uint64_t first = blockIdx.x * cols;
  float most = 0;
  for (std::uint64_t i = first + threadIdx.x; i < first + cols; i += 32)
    most = fmaxf(most, fabsf(float(x[i])));
  for (int step = 16; step > 0; step /= 2)
    most = fmaxf(most, __shfl_xor_sync(0xffffffffU, most, step));
  if (threadIdx.x == 0) scales[blockIdx.x] = most / 127;
  for (std::uint64_t i = first + threadIdx.x; i < first + cols; i += 32)
    q[i] = static_cast<std::int8_t>(__float2int_rn(float(x[i]) * (127 / most)));
}

template <typename T>
struct Quantise {
  static Plan plan(const Problem& p) { return {.passes = {pass_of(quantise<T>, p.rows(), 32)}}; }
  static void enqueue(const Call& c) {
    launch(c, 0, quantise<T>, c.buffer<T>("x"), c.buffer<std::int8_t>("q"),
           c.buffer<float>("scale"), c.problem.cols());
  }
};
const CudaVariant<Quantise, float, __half, __nv_bfloat16> quantise_warp({"quantise", "warp",
                                                                         BlockChoice::variant});

}  // namespace
