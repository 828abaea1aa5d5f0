// Wrong: no barrier comes before the neighbour's place is read. The loop is too long for racecheck.
__global__ void smooth(const float* in, float* out, int n) {
  __shared__ float tile[256];
  const int i = blockIdx.x * 256 + threadIdx.x;
  tile[threadIdx.x] = i < n ? in[i] : 0;
  if (i < n) out[i] = tile[threadIdx.x] * tile[255 - threadIdx.x];
}

int main() {
  const int n = 1 << 16;
  float *in, *out;
  cudaMalloc(&in, n * sizeof(float));
  cudaMalloc(&out, n * sizeof(float));
  cudaMemset(in, 0, n * sizeof(float));
  for (int launch = 0; launch < 3000; ++launch) smooth<<<n / 256, 256>>>(in, out, n);
  cudaDeviceSynchronize();
}
