// Step 3: one launch, and wide loads.
//
// A large sum is bound by memory, so each thread keeps several 16-byte loads in flight. A small one
// is bound by latency, so what counts is how the blocks' sums come together:
//
//   one block     has nothing to combine;
//   a few blocks  form a cluster, and meet in the first block's shared memory;
//   many blocks   post their sums to mailboxes, where one extra block collects them.
//
// No step depends on which block finishes first, so the result has the same bits on every run.
// tuned_shape.hpp picks among the three.
#pragma once

#include "common/block_sum.cuh"
#include "common/cluster_sum.cuh"
#include "common/items.hpp"
#include "common/mailbox.cuh"
#include "common/pack.cuh"
#include "common/terms.hpp"
#include "sum/tuned_shape.hpp"

namespace warpgauge {

template <typename T, int Vectors>
struct TunedSumArguments {
  Terms<T, Vectors> terms;
  std::uint64_t packs;  // how many whole packs may be loaded wide: none, if a vector is unaligned
  std::uint64_t size;
  Accumulator<T>* total;
  Mailbox<Accumulator<T>>* mailboxes;
  unsigned workers;  // the blocks that read the input
};

template <int Items, unsigned Block, typename T, int Vectors>
__device__ Accumulator<T> thread_sum(const TunedSumArguments<T, Vectors>& job) {
  const unsigned block = block_size<Block>();
  const std::uint64_t threads = std::uint64_t{job.workers} * block;

  // The elements behind the last whole pack go one to a thread. Loading the first of them now and
  // using it last keeps its trip to memory from following the others'.
  std::uint64_t loose =
      job.packs * Pack<T>::width + std::uint64_t{blockIdx.x} * block + threadIdx.x;
  Pack<T, 1> first_loose[Vectors]{};
  if (loose < job.size) {
#pragma unroll
    for (int v = 0; v < Vectors; ++v) first_loose[v].elements[0] = job.terms.vectors[v][loose];
  }

  Accumulator<T> sums[Items]{};
  std::uint64_t pack = std::uint64_t{blockIdx.x} * block * Items + threadIdx.x;
#pragma unroll 1
  do {
    // All loads are issued before the first is used. A pack past the end counts as zeros.
    Pack<T> loaded[Items][Vectors];
#pragma unroll
    for (int item = 0; item < Items; ++item) {
#pragma unroll
      for (int v = 0; v < Vectors; ++v) {
        const std::uint64_t at = pack + item * block;
        loaded[item][v] = load_pack_if(at < job.packs, job.terms.vectors[v], at);
      }
    }
#pragma unroll
    for (int item = 0; item < Items; ++item) sums[item] += pack_sum(loaded[item]);
    pack += threads * Items;
  } while (pack < job.packs);

  Accumulator<T> sum = pack_sum(first_loose);
#pragma unroll 1
  for (loose += threads; loose < job.size; loose += threads) sum += job.terms[loose];
#pragma unroll
  for (int item = 0; item < Items; ++item) sum += sums[item];
  return sum;
}

// Asking for just one resident block frees the compiler to hold every load in a register.
//
// The collector is the grid's last block, and the only one that waits. Blocks start in order, so
// all the others have started by then; and in any order they have the rest of the GPU to run on.
template <typename T, int Vectors, int Items, unsigned Block>
__global__ void __launch_bounds__(Block != 0 ? Block : 1024, 1)
    grid_sum(const TunedSumArguments<T, Vectors> job) {
  const bool collects = blockIdx.x == job.workers;
  Accumulator<T> sum{};
  if (!collects) {
    sum = thread_sum<Items, Block>(job);
  } else {
#pragma unroll 1
    for (unsigned worker = threadIdx.x; worker < job.workers; worker += block_size<Block>()) {
      sum += job.mailboxes[worker].take();
    }
  }
  sum = block_sum<Block>(sum);
  if (threadIdx.x != 0) return;
  if (collects || job.workers == 1) {
    *job.total = sum;
  } else {
    job.mailboxes[blockIdx.x].post(sum);
  }
}

template <typename T, int Vectors, int Items>
__global__ void __launch_bounds__(small_block, 1)
    cluster_sum([[maybe_unused]] const TunedSumArguments<T, Vectors> job) {
#if __CUDA_ARCH__ >= 900
  __shared__ ClusterSum<Accumulator<T>, small_block> cluster;
  cluster.open();
  cluster.close(thread_sum<Items, small_block>(job), job.total);
#endif
}

template <typename T, int Vectors>
struct TunedSum {
  using Arguments = TunedSumArguments<T, Vectors>;
  static constexpr int most_items = most_sum_items(Vectors);

  static SumShape shape_of(const Problem& problem) {
    return choose_sum_shape(problem, ceil_div(problem.size, Pack<T>::width), Vectors);
  }

  static auto kernel_for(const SumShape& shape) {
    return with_items<most_items>(shape.items, [&]<int Items>(std::integral_constant<int, Items>) {
      if (shape.clustered) return &cluster_sum<T, Vectors, Items>;
      if (shape.block == small_block) return &grid_sum<T, Vectors, Items, small_block>;
      return &grid_sum<T, Vectors, Items, 0>;
    });
  }

  static Plan plan(const Problem& problem) {
    const SumShape shape = shape_of(problem);
    if (!has_kernel_for_items(shape.items, most_items))
      return refuse_items(shape.items, most_items);
    const bool has_collector = shape.workers > 1 && !shape.clustered;
    // Unaligned vectors make the longest chain: a thread adds all of its elements in turn.
    const std::uint64_t chain = ceil_div(problem.size, shape.workers * shape.block);
    return {
        .passes = {pass_of(kernel_for(shape), shape.workers + (has_collector ? 1 : 0),
                           shape.block)},
        .scratch_bytes = has_collector ? shape.workers * sizeof(Mailbox<Accumulator<T>>) : 0,
        .depth = chain + Pack<T>::width + shape.items + ceil_div(shape.workers, shape.block) + 24,
    };
  }

  static void prepare(const Call& call) {
    check_cuda(cudaMemsetAsync(call.scratch_data, 0, call.plan.scratch_bytes, stream_of(call)));
    if (shape_of(call.problem).clustered) {
      check_cuda(cudaFuncSetAttribute(call.plan.passes[0].function,
                                      cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
    }
  }

  static void enqueue(const Call& call) {
    const SumShape shape = shape_of(call.problem);
    const Pass& pass = call.plan.passes[0];
    const Arguments job{
        .terms = Terms<T, Vectors>::of(call),
        .packs = inputs_are_aligned(call, sizeof(Pack<T>)) ? call.problem.size / Pack<T>::width : 0,
        .size = call.problem.size,
        .total = call.output<Accumulator<T>>(),
        .mailboxes = call.scratch<Mailbox<Accumulator<T>>>(),
        .workers = static_cast<unsigned>(shape.workers),
    };
    cudaLaunchAttribute cluster{.id = cudaLaunchAttributeClusterDimension};
    cluster.val.clusterDim = {job.workers, 1, 1};
    const cudaLaunchConfig_t config{.gridDim = to_cuda(pass.grid),
                                    .blockDim = to_cuda(pass.block),
                                    .stream = stream_of(call),
                                    .attrs = &cluster,
                                    .numAttrs = shape.clustered ? 1U : 0U};
    check_cuda(cudaLaunchKernelEx(&config, kernel_for(shape), job));
  }
};

}  // namespace warpgauge
