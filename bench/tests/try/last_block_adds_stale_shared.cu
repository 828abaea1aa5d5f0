// Wrong when the count is no multiple of 128: idle threads leave their shared slots unwritten.
#include <cstdio>
#include <vector>

__global__ void sum(const int* in, int* total, int count) {
  __shared__ int slots[128];
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  if (at < count) slots[threadIdx.x] = in[at];
  for (int half = blockDim.x >> 1; half != 0; half >>= 1) {
    __syncthreads();
    if (threadIdx.x < half) slots[threadIdx.x] += slots[threadIdx.x + half];
  }
  if (threadIdx.x == 0) atomicAdd(total, slots[0]);
}

int main() {
  const int count = 1005;
  const std::vector<int> ones(count, 1);
  int *in, *total, result;
  cudaMalloc(&in, count * sizeof(int));
  cudaMalloc(&total, sizeof(int));
  cudaMemcpy(in, ones.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  cudaMemset(total, 0, sizeof(int));
  sum<<<(count + 127) / 128, 128>>>(in, total, count);
  cudaMemcpy(&result, total, sizeof result, cudaMemcpyDeviceToHost);
  std::printf("%d\n", result);
}
