// Right. Its time should be that of the program's 4 blocks, not of a thread for every element.
constexpr int samples = 1 << 13;

__global__ void sum(const float* in, float* total) {
  float mine = 0;
  for (int at = blockIdx.x * blockDim.x + threadIdx.x; at < samples; at += gridDim.x * blockDim.x)
    mine += in[at];
  for (int away = 1; away < 32; away *= 2) mine += __shfl_xor_sync(~0u, mine, away);
  if (threadIdx.x % 32 == 0) atomicAdd(total, mine);
}

int main() {
  float *in, *total;
  cudaMalloc(&in, samples * sizeof(float));
  cudaMalloc(&total, sizeof(float));
  cudaMemset(in, 0, samples * sizeof(float));
  cudaMemset(total, 0, sizeof(float));
  sum<<<4, 256>>>(in, total);
  cudaDeviceSynchronize();
}
