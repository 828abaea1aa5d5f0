// Step 3: one launch, and wide loads.
//
// A long sum is bound by memory, so each thread keeps several 16-byte loads in flight. A short one
// is bound by latency: every instruction shows, and so does the way in which the blocks' sums meet.
//
//   one block     has nothing to combine;
//   a few blocks  form a cluster, and meet in the first block's shared memory;
//   many blocks   post their sums to mailboxes, where one extra block collects them.
//
// No step depends on which block finishes first, so the result has the same bits on every run.
// tuned_shape.hpp makes the choices, and tuned_launch.cuh acts on them.
#pragma once

#include "common/block_sum.cuh"
#include "common/cluster_sum.cuh"
#include "common/mailbox.cuh"
#include "common/pack.cuh"
#include "common/terms.hpp"
#include "sum/tuned_shape.hpp"

namespace warpgauge {

// With a 32-bit `Index` it fits one line of the constant cache, even for three vectors.
template <typename T, int Vectors, typename Index>
struct SumJob {
  Terms<T, Vectors> terms;
  Accumulator<T>* total;
  Mailbox<Accumulator<T>>* mailboxes;
  Index size;
  unsigned workers;  // the blocks that read the input
};

// A thread's packs of one tile, `step` apart. All are loaded before the first is used, and one
// past the end counts as zeros.
template <typename T, int Vectors, int Items>
struct ThreadTile {
  Pack<T> packs[Items][Vectors];

  template <typename Index>
  __device__ ThreadTile(const Terms<T, Vectors>& terms, Index first, unsigned step, Index end) {
#pragma unroll
    for (int item = 0; item < Items; ++item) {
#pragma unroll
      for (int v = 0; v < Vectors; ++v) {
        const Pack<T>* const wide = as_packs(terms.vectors[v]) + first;
        packs[item][v] = load_if(first + item * step < end, wide + item * step);
      }
    }
  }

  __device__ Accumulator<T> sum() const {
    Accumulator<T> sum = pack_sum(packs[0]);
#pragma unroll
    for (int item = 1; item < Items; ++item) sum += pack_sum(packs[item]);
    return sum;
  }
};

// The collector is the grid's last block, and the only one that waits. Blocks start in order, so
// all the others have started by then; and in any order they have the rest of the GPU to run on.
template <unsigned Block, typename Job>
__device__ void collect(const Job& job) {
  const auto sum = block_sum<Block>(take_share(job.mailboxes, job.workers, block_size<Block>()));
  if (threadIdx.x == 0) *job.total = sum;
}

// Any size, alignment and launch shape. Asking for just one resident block frees the compiler to
// hold every load in a register.
template <typename T, int Vectors, int Items>
__global__ void __launch_bounds__(1024, 1)
    long_sum(const SumJob<T, Vectors, std::uint64_t> job, const std::uint64_t wide_packs) {
  if (blockIdx.x == job.workers) return collect<0>(job);

  const std::uint64_t threads = std::uint64_t{job.workers} * blockDim.x;
  Accumulator<T> sum{};
#pragma unroll 1
  for (std::uint64_t pack = std::uint64_t{blockIdx.x} * blockDim.x * Items + threadIdx.x;
       pack < wide_packs; pack += threads * Items) {
    sum += ThreadTile<T, Vectors, Items>(job.terms, pack, blockDim.x, wide_packs).sum();
  }
  // What is left: the elements behind the last whole pack, or all of them if a vector is unaligned.
#pragma unroll 1
  for (std::uint64_t i = wide_packs * Pack<T>::width + thread_index(); i < job.size; i += threads) {
    sum += job.terms[i];
  }

  sum = block_sum<0>(sum);
  if (threadIdx.x != 0) return;
  if (job.workers == 1) {
    *job.total = sum;
  } else {
    job.mailboxes[blockIdx.x].post(sum);
  }
}

// A block's one tile of aligned vectors, with no loop and 32-bit indices.
template <int Items, typename T, int Vectors>
__device__ Accumulator<T> one_tile_sum(const SumJob<T, Vectors, unsigned>& job, unsigned tile) {
  const unsigned packs = job.size / Pack<T>::width;
  const unsigned first = tile * short_block * Items + threadIdx.x;
  const ThreadTile<T, Vectors, Items> loaded(job.terms, first, short_block, packs);

  // The elements behind the last whole pack travel with the packs, not after them.
  const unsigned loose = packs * Pack<T>::width + first;
  Pack<T, 1> elements[Vectors]{};
#pragma unroll
  for (int v = 0; v < Vectors; ++v) {
    if (loose < job.size) elements[v].elements[0] = job.terms.vectors[v][loose];
  }
  return loaded.sum() + pack_sum(elements);
}

template <typename T, int Vectors, int Items>
__global__ void __launch_bounds__(short_block, 1)
    short_sum_in_one_block(const SumJob<T, Vectors, unsigned> job) {
  const auto sum = block_sum<short_block>(one_tile_sum<Items>(job, 0));
  if (threadIdx.x == 0) *job.total = sum;
}

template <typename T, int Vectors, int Items>
__global__ void WARPGAUGE_ALWAYS_A_CLUSTER __launch_bounds__(short_block, 1)
    short_sum_in_a_cluster([[maybe_unused]] const SumJob<T, Vectors, unsigned> job) {
#if __CUDA_ARCH__ >= 900
  __shared__ ClusterSum<Accumulator<T>, short_block> cluster;
  cluster.open(job.workers);
  cluster.close(one_tile_sum<Items>(job, blockIdx.x), job.workers, job.total);
#endif
}

template <typename T, int Vectors, int Items>
__global__ void __launch_bounds__(short_block, 1)
    short_sum_through_mailboxes(const SumJob<T, Vectors, unsigned> job) {
  if (blockIdx.x == job.workers) return collect<short_block>(job);
  const auto sum = block_sum<short_block>(one_tile_sum<Items>(job, blockIdx.x));
  if (threadIdx.x == 0) job.mailboxes[blockIdx.x].post(sum);
}

}  // namespace warpgauge
