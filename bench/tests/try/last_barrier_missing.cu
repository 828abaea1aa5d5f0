// Wrong: every thread reads the total while thread 0 may still add to it. The race is within one warp.
__global__ void sum(const float* in, float* totals, int n) {
  __shared__ float parts[32];
  const int i = blockIdx.x * 32 + threadIdx.x;
  parts[threadIdx.x] = i < n ? in[i] : 0;
  for (int half = blockDim.x / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) parts[threadIdx.x] += parts[threadIdx.x + half];
  }
  totals[blockIdx.x] = parts[0];
}

int main() {
  float *in, *totals;
  cudaMalloc(&in, 128 * sizeof(float));
  cudaMalloc(&totals, 4 * sizeof(float));
  cudaMemset(in, 0, 128 * sizeof(float));
  sum<<<4, 32>>>(in, totals, 128);
  cudaDeviceSynchronize();
}
