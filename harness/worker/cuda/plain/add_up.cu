#include <warpgauge/cuda.cuh>

#include "worker/cuda/plain/add_up.hpp"

namespace warpgauge {
namespace {

constexpr unsigned threads = 1024;
constexpr unsigned most_blocks = 256;

template <typename T>
__device__ T warp_total(T value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_down_sync(0xffffffffU, value, step);
  return value;
}

template <typename T>
__global__ void __launch_bounds__(threads) add_up(const T* values, std::uint64_t count, T* totals) {
  __shared__ T warps[threads / 32];  // NOLINT(modernize-avoid-c-arrays)
  T total = 0;
#pragma unroll 4
  for (std::uint64_t i = thread_index(); i < count; i += thread_count()) total += values[i];
  total = warp_total(total);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = total;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  total = warp_total(warps[threadIdx.x]);
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}

template <typename T>
void queue_passes(cudaStream_t stream, const void* values, std::uint64_t count, void* spare,
                  void* total) {
  if (count > std::uint64_t{16} * threads) {
    add_up<<<most_blocks, threads, 0, stream>>>(static_cast<const T*>(values), count,
                                                static_cast<T*>(spare));
    values = spare;
    count = most_blocks;
  }
  add_up<<<1, threads, 0, stream>>>(static_cast<const T*>(values), count, static_cast<T*>(total));
}

}  // namespace

void queue_add_up(cudaStream_t stream, Type type, const void* values, std::uint64_t count,
                  void* spare, void* total) {
  if (type == Type::f32) return queue_passes<float>(stream, values, count, spare, total);
  if (type == Type::f64) return queue_passes<double>(stream, values, count, spare, total);
  if (type == Type::i32) return queue_passes<std::uint32_t>(stream, values, count, spare, total);
  if (type == Type::i64) return queue_passes<std::uint64_t>(stream, values, count, spare, total);
  throw std::logic_error("partial sums have 32 or 64 bits");
}

}  // namespace warpgauge
