// The launches of the first three steps of softmax and the norms, and their reductions over a
// block.
#pragma once

#include "common/row_call.hpp"
#include "warpgauge/cuda.cuh"

namespace warpgauge {

template <template <typename> typename Implementation>
using RowVariant = CudaVariant<Implementation, float, __half, __nv_bfloat16>;

// A block is one warp, so that a few hundred rows still reach many multiprocessors.
template <typename T, void (*Kernel)(RowCall<T>)>
struct ThreadPerRow {
  static Plan plan(const Problem& problem) {
    return {.passes = {pass_of(Kernel, ceil_div(problem.rows(), 32), 32)}};
  }
  static void enqueue(const Call& call) { launch(call, 0, Kernel, RowCall<T>::of(call)); }
};

// `Threads` is 0 where the sweep chooses, and each thread then has a float of dynamic shared
// memory.
template <typename T, void (*Kernel)(RowCall<T>), unsigned Threads = 0>
struct BlockPerRow {
  static Plan plan(const Problem& problem) {
    const std::uint64_t block = Threads != 0 ? Threads : problem.block;
    return {.passes = {
                pass_of(Kernel, problem.rows(), block, Threads != 0 ? 0 : block * sizeof(float))}};
  }
  static void enqueue(const Call& call) { launch(call, 0, Kernel, RowCall<T>::of(call)); }
};

// Every thread gives a value, and gets all the block's values combined: the tree sum's halving, in
// shared memory.
template <typename Combine>
__device__ float tree_reduce(float value, Combine combine) {
  extern __shared__ float row_tree[];
  row_tree[threadIdx.x] = value;
  __syncthreads();
  for (unsigned live = blockDim.x; live > 1;) {
    const unsigned half = (live + 1) / 2;  // rounded up, or a block of 100 would lose a slot
    if (threadIdx.x + half < live)
      row_tree[threadIdx.x] = combine(row_tree[threadIdx.x], row_tree[threadIdx.x + half]);
    __syncthreads();
    live = half;
  }
  value = row_tree[0];
  __syncthreads();  // before the next reduction overwrites it
  return value;
}

__device__ inline float tree_total(float value) {
  return tree_reduce(value, [](float one, float other) { return one + other; });
}

}  // namespace warpgauge
