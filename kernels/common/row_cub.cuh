// CUB's reduction over a block, with its result in every thread.
#pragma once

#include <cub/block/block_reduce.cuh>

#include "common/row_launch.cuh"

namespace warpgauge {

inline constexpr unsigned cub_row_threads = 256;

// A kernel calls it once.
template <typename Value, typename Combine>
__device__ Value cub_reduce(Value value, Combine combine) {
  using BlockReduce = cub::BlockReduce<Value, cub_row_threads>;
  __shared__ typename BlockReduce::TempStorage storage;
  __shared__ Value result;
  value = BlockReduce(storage).Reduce(value, combine);  // which only thread 0 gets
  if (threadIdx.x == 0) result = value;
  __syncthreads();
  return result;
}

}  // namespace warpgauge
