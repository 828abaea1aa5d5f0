// The correctly rounded sum, whose bits are the same for any order, launch shape and GPU.
//
// The tuned sum's kernels add up bounds, which decide the result unless nearly everything cancels
// or the sum is very near a tie. Then the input is read again, into fixed point: a short one by the
// warp that found that out, and a long one by a second launch, which otherwise returns at once.
#pragma once

#include "common/fixed_point.hpp"
#include "common/last_block.cuh"
#include "sum/bounds.cuh"
#include "sum/tuned_launch.cuh"

namespace warpgauge {

// Beyond this size one warp would take too long, and a second launch is a small part of the time.
inline constexpr std::uint64_t most_for_one_warp = 1U << 22U;

// Lane 0 gets the sum of the terms that the warp's lanes are given.
template <typename T, int Vectors>
__device__ void add_in_warp(FixedPoint& sum, const Terms<T, Vectors>& terms, std::uint64_t first,
                            std::uint64_t step, std::uint64_t size) {
  sum.add(terms, first, step, size);
#pragma unroll 1
  for (std::int64_t& word : sum.words) word = warp_sum(word, lanes_of_warp(blockDim.x));
}

// Not inlined, to keep it out of the way of the usual path.
template <typename T, int Vectors>
__device__ __noinline__ Accumulator<T> sum_in_first_warp(Terms<T, Vectors> terms,
                                                         std::uint64_t size) {
  FixedPoint sum{};
  add_in_warp(sum, terms, threadIdx.x, lanes_of_warp(blockDim.x), size);
  return threadIdx.x == 0 ? sum.rounded<Accumulator<T>>() : 0;
}

template <typename T, int Vectors>
struct BoundedSum {
  using Element = T;
  static constexpr int vectors = Vectors;
  static constexpr Weight weight = Weight::heavy;
  using Result = Accumulator<T>;
  using Bounds = std::conditional_t<std::is_same_v<T, double>, DoubleBounds, FloatBounds>;
  template <typename Index>
  using Value = Bounds;

  template <int Width, typename Index>
  __device__ static Bounds of(const Pack<T, Width> (&packs)[Vectors], Index /*first*/,
                              bool /*present*/) {
    Bounds sum{};
#pragma unroll
    for (int e = 0; e < Width; ++e) {
      double term = static_cast<Result>(packs[0].elements[e]);
      for (int v = 1; v < Vectors; ++v) term *= static_cast<Result>(packs[v].elements[e]);
      sum = e == 0 ? Bounds::of(term) : sum + Bounds::of(term);
    }
    return sum;
  }

  static constexpr unsigned finishers = warp_size;
  template <typename Job>
  __device__ static void finish(const Job& job, const Bounds& total) {
    Result result = __shfl_sync(lane_mask(lanes_of_warp(blockDim.x)), total.rounded(), 0);
    if (isnan(result) && job.size <= most_for_one_warp)
      result = sum_in_first_warp(job.terms, job.size);
    if (threadIdx.x == 0) *job.result = result;
  }
};

// All zero bytes between launches.
struct Recount {
  FixedPoint total;
  unsigned ticket;
};

template <typename T, int Vectors>
__global__ void recount_if_undecided(Terms<T, Vectors> terms, std::uint64_t size, Recount* recount,
                                     Accumulator<T>* result) {
  wait_for_earlier_kernels();
  if (!isnan(*result)) return;
  FixedPoint sum{};
  add_in_warp(sum, terms, thread_index(), thread_count(), size);
  auto* const total = reinterpret_cast<unsigned long long*>(recount->total.words);
#pragma unroll 1
  for (int word = 0; word < FixedPoint::word_count && threadIdx.x % warp_size == 0; ++word) {
    if (sum.words[word] != 0) atomicAdd(total + word, sum.words[word]);
  }
  if (!is_last_block(&recount->ticket, gridDim.x) || threadIdx.x != 0) return;
#pragma unroll 1
  for (int word = 0; word < FixedPoint::word_count; ++word)
    sum.words[word] = static_cast<std::int64_t>(atomicExch(total + word, 0));
  *result = sum.rounded<Accumulator<T>>();
}

// The scratch holds the mailboxes, and then a Recount.
template <typename T, int Vectors>
struct ExactSum {
  using Bounded = TunedFold<BoundedSum<T, Vectors>>;

  static Plan plan(const Problem& problem) {
    Plan plan = Bounded::plan(problem);
    if (problem.size <= most_for_one_warp || !plan.refusal.empty()) return plan;
    plan.passes.push_back(
        pass_of(recount_if_undecided<T, Vectors>, problem.device.multiprocessors, 256));
    plan.scratch_bytes += sizeof(Recount);
    return plan;
  }

  static void prepare(const Call& call) { Bounded::prepare(call); }

  static void enqueue(const Call& call) {
    Bounded::enqueue(call);
    if (call.plan.passes.size() == 1) return;
    auto* const recount =
        reinterpret_cast<Recount*>(call.scratch<char>() + call.plan.scratch_bytes) - 1;
    launch_early(call, 1, recount_if_undecided<T, Vectors>, Terms<T, Vectors>::of(call),
                 call.problem.size, recount, call.output<Accumulator<T>>());
  }
};

}  // namespace warpgauge
