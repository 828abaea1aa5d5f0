// Step 5: a kernel for each range of sizes.
//
// A long sum is bound by memory, so each thread keeps several 16-byte loads in flight. A short one
// is bound by latency: every instruction shows, and so does the way in which the blocks' sums meet.
//
//   one block     has nothing to combine;
//   a few blocks  form a cluster, and meet in the first block's shared memory;
//   many blocks   post their sums to mailboxes, where one extra block collects them.
//
// No step depends on which block finishes first, so the result has the same bits on every run.
// tuned_shape.hpp makes the choices from tunings.inc, and tuned_launch.cuh acts on them.
//
// The kernels are written for a `Reduction`, of which PlainSum is the model. The exact sum and
// argmax are others.
#pragma once

#include "common/block_sum.cuh"
#include "common/cluster_sum.cuh"
#include "common/early_launch.cuh"
#include "common/mailbox.cuh"
#include "common/pack.cuh"
#include "common/terms.hpp"
#include "sum/tuned_shape.hpp"

namespace warpgauge {

template <typename T, int Vectors>
struct PlainSum {
  using Element = T;
  static constexpr int vectors = Vectors;
  static constexpr Weight weight = Weight::light;
  template <typename Index>
  using Value = Accumulator<T>;  // what threads and blocks add up
  using Result = Accumulator<T>;

  // Of a pack of each vector, which starts at element `first`. One that is not present holds zeros.
  template <int Width, typename Index>
  __device__ static Value<Index> of(const Pack<T, Width> (&packs)[Vectors], Index /*first*/,
                                    bool /*present*/) {
    return pack_sum(packs);
  }

  // All the threads of one block call this, and thread 0 has the total.
  template <typename Job>
  __device__ static void finish(const Job& job, Result total) {
    if (threadIdx.x == 0) *job.result = total;
  }
};

template <typename Reduction, typename Index>
using ValueOf = typename Reduction::template Value<Index>;

// With a 32-bit `Index` it fits one line of the constant cache, even for three vectors.
template <typename Reduction, typename Index>
struct SumJob {
  Terms<typename Reduction::Element, Reduction::vectors> terms;
  typename Reduction::Result* result;
  Mailbox<ValueOf<Reduction, Index>>* mailboxes;
  Index size;
  unsigned reader_blocks;  // the blocks that read the input
};

// A thread's packs of one tile, `step` apart. All are loaded before the first is used.
template <typename Reduction, int Items, typename Index>
class ThreadTile {
 public:
  __device__ ThreadTile(const SumJob<Reduction, Index>& job, Index first, unsigned step, Index end)
      : first_(first), step_(step), end_(end) {
#pragma unroll
    for (int item = 0; item < Items; ++item) {
#pragma unroll
      for (int v = 0; v < Reduction::vectors; ++v) {
        const Wide* const wide = as_packs(job.terms.vectors[v]) + first;
        packs_[item][v] = load_if(first + item * step < end, wide + item * step);
      }
    }
  }

  __device__ ValueOf<Reduction, Index> sum() const {
    auto sum = value_of(0);
#pragma unroll
    for (int item = 1; item < Items; ++item) sum += value_of(item);
    return sum;
  }

 private:
  using Wide = Pack<typename Reduction::Element>;

  __device__ ValueOf<Reduction, Index> value_of(int item) const {
    const Index pack = first_ + item * step_;
    return Reduction::of(packs_[item], pack * Wide::width, pack < end_);
  }

  Wide packs_[Items][Reduction::vectors];
  Index first_;
  unsigned step_;
  Index end_;
};

// Element `i` of each vector.
template <typename Reduction, typename Index>
__device__ ValueOf<Reduction, Index> one_element(const SumJob<Reduction, Index>& job, Index i,
                                                 bool present) {
  Pack<typename Reduction::Element, 1> elements[Reduction::vectors]{};
#pragma unroll
  for (int v = 0; v < Reduction::vectors; ++v) {
    if (present) elements[v].elements[0] = job.terms.vectors[v][i];
  }
  return Reduction::of(elements, i, present);
}

// The collector is the grid's last block, and the only one that waits. That assumes that the others
// can run while it does: they have started before it, or the GPU has room for a second block.
template <unsigned Block, typename Reduction, typename Index>
__device__ void collect(const SumJob<Reduction, Index>& job) {
  const auto share = take_share(job.mailboxes, job.reader_blocks, block_size<Block>());
  Reduction::finish(job, block_sum<Block>(share));
}

// Ends a reader block of any size.
template <typename Reduction>
__device__ void hand_in(const SumJob<Reduction, std::uint64_t>& job,
                        ValueOf<Reduction, std::uint64_t> sum) {
  sum = block_sum<0>(sum);
  if (job.reader_blocks == 1) {
    Reduction::finish(job, sum);
  } else if (threadIdx.x == 0) {
    job.mailboxes[blockIdx.x].post(sum);
  }
}

// Aligned vectors of any size, at any launch shape. Asking for just one resident block frees the
// compiler to hold every load in a register.
template <typename Reduction, int Items>
__global__ void __launch_bounds__(1024, 1)
    long_sum(const SumJob<Reduction, std::uint64_t> job, const std::uint64_t wide_packs) {
  wait_for_earlier_kernels();
  if constexpr (requires { Reduction::start(job); }) Reduction::start(job);
  if (blockIdx.x == job.reader_blocks) return collect<0>(job);

  const std::uint64_t threads = std::uint64_t{job.reader_blocks} * blockDim.x;
  ValueOf<Reduction, std::uint64_t> sum{};
#pragma unroll 1
  for (std::uint64_t pack = std::uint64_t{blockIdx.x} * blockDim.x * Items + threadIdx.x;
       pack < wide_packs; pack += threads * Items) {
    sum += ThreadTile<Reduction, Items, std::uint64_t>(job, pack, blockDim.x, wide_packs).sum();
  }
  // What is left: the elements behind the last whole pack.
  constexpr int width = Pack<typename Reduction::Element>::width;
#pragma unroll 1
  for (std::uint64_t i = wide_packs * width + thread_index(); i < job.size; i += threads) {
    sum += one_element(job, i, true);
  }
  hand_in(job, sum);
}

// The same for unaligned vectors. Their middle is read in packs that start where the first vector's
// do, and the few elements on either side travel with the first of those.
template <typename Reduction, int Items>
__global__ void __launch_bounds__(1024, 1)
    unaligned_sum(const SumJob<Reduction, std::uint64_t> job, const WholePacks middle) {
  using T = typename Reduction::Element;
  constexpr int width = Pack<T>::width;
  wait_for_earlier_kernels();
  if constexpr (requires { Reduction::start(job); }) Reduction::start(job);
  if (blockIdx.x == job.reader_blocks) return collect<0>(job);

  const std::uint64_t threads = std::uint64_t{job.reader_blocks} * blockDim.x;
  std::uint64_t loose = thread_index();
  std::uint64_t pack = std::uint64_t{blockIdx.x} * blockDim.x * Items + threadIdx.x;
  ValueOf<Reduction, std::uint64_t> sum{};
#pragma unroll 1
  for (; pack < middle.count || middle.loose(loose) < job.size;
       pack += threads * Items, loose += threads) {
    const auto first_of = [&](int item) {
      return middle.head + (pack + item * blockDim.x) * width;
    };
    const auto has = [&](int item) { return pack + item * blockDim.x < middle.count; };
    const auto shift_of = [&](int v) {
      return v == 0 ? 0 : misalignment(job.terms.vectors[v] + middle.head);
    };
    ShiftedPack<T> loaded[Items][Reduction::vectors];
#pragma unroll
    for (int item = 0; item < Items; ++item) {
#pragma unroll
      for (int v = 0; v < Reduction::vectors; ++v)
        loaded[item][v] = {has(item), job.terms.vectors[v] + first_of(item), shift_of(v)};
    }
    sum += one_element(job, middle.loose(loose), middle.loose(loose) < job.size);
#pragma unroll
    for (int item = 0; item < Items; ++item) {
      Pack<T> packs[Reduction::vectors];
#pragma unroll
      for (int v = 0; v < Reduction::vectors; ++v) packs[v] = loaded[item][v].shifted(shift_of(v));
      sum += Reduction::of(packs, first_of(item), has(item));
    }
  }
  hand_in(job, sum);
}

// A block's one tile of aligned vectors, with no loop and 32-bit indices.
template <int Items, typename Reduction>
__device__ ValueOf<Reduction, unsigned> one_tile_sum(const SumJob<Reduction, unsigned>& job,
                                                     unsigned tile) {
  constexpr unsigned width = Pack<typename Reduction::Element>::width;
  const unsigned packs = job.size / width;
  const unsigned first = tile * short_block * Items + threadIdx.x;
  const ThreadTile<Reduction, Items, unsigned> loaded(job, first, short_block, packs);

  // The elements behind the last whole pack travel with the packs, not after them.
  const unsigned loose = packs * width + first;
  const auto rest = one_element(job, loose, loose < job.size);
  return loaded.sum() + rest;
}

template <typename Reduction, int Items>
__global__ void __launch_bounds__(short_block, 1)
    short_sum_in_one_block(const SumJob<Reduction, unsigned> job) {
  wait_for_earlier_kernels();
  Reduction::finish(job, block_sum<short_block>(one_tile_sum<Items>(job, 0)));
}

template <typename Reduction, int Items>
__global__ void WARPGAUGE_ALWAYS_A_CLUSTER __launch_bounds__(short_block, 1)
    short_sum_in_a_cluster([[maybe_unused]] const SumJob<Reduction, unsigned> job) {
#if __CUDA_ARCH__ >= 900
  __shared__ ClusterSum<ValueOf<Reduction, unsigned>, short_block> cluster;
  cluster.open(job.reader_blocks);
  wait_for_earlier_kernels();
  const auto total = cluster.close(one_tile_sum<Items>(job, blockIdx.x), job.reader_blocks);
  if (blockIdx.x == 0) Reduction::finish(job, total);
#endif
}

// A heavy reduction's `finish` must not take the registers of the other blocks.
template <typename Reduction, int Items>
__global__ void __launch_bounds__(short_block, Reduction::weight == Weight::heavy ? 4 : 1)
    short_sum_through_mailboxes(const SumJob<Reduction, unsigned> job) {
  wait_for_earlier_kernels();
  if constexpr (requires { Reduction::start(job); }) Reduction::start(job);
  if (blockIdx.x == job.reader_blocks) return collect<short_block>(job);
  const auto sum = block_sum<short_block>(one_tile_sum<Items>(job, blockIdx.x));
  if (threadIdx.x == 0) job.mailboxes[blockIdx.x].post(sum);
}

}  // namespace warpgauge
