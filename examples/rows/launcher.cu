// An RMSNorm as a project already has it, and the one line that gives it to warpgauge.
#include <warpgauge/cuda.cuh>

using bf16 = __nv_bfloat16;

__global__ void rmsnorm_by_warps(const bf16* x, const bf16* w, bf16* y, float eps, int cols) {
  const std::size_t first = std::size_t{blockIdx.x} * cols;
  float squares = 0;
  for (int i = threadIdx.x; i < cols; i += 32) squares += float(x[first + i]) * float(x[first + i]);
  for (int step = 16; step > 0; step /= 2) squares += __shfl_xor_sync(0xffffffffU, squares, step);
  const float scale = rsqrtf(squares / float(cols) + eps);
  for (int i = threadIdx.x; i < cols; i += 32)
    y[first + i] = bf16(float(x[first + i]) * scale * float(w[i]));
}

void my_rmsnorm(const bf16* x, const bf16* w, bf16* y, float eps, int rows, int cols,
                cudaStream_t stream) {
  rmsnorm_by_warps<<<rows, 32, 0, stream>>>(x, w, y, eps, cols);
}

const warpgauge::CudaLauncher mine({.operation = "rmsnorm", .name = "mine"}, &my_rmsnorm);
