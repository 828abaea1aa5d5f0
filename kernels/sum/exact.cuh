// The correctly rounded sum, whose bits are the same for any order, launch shape and GPU.
//
// The tuned sum's kernels add up bounds, which decide the result unless nearly everything cancels
// or the sum is very near a tie. Then the input is read again, into fixed point: a short one by the
// block that found that out, and a long one by a second launch, which otherwise returns at once.
#pragma once

#include "common/last_block.cuh"
#include "sum/bounds.cuh"
#include "sum/recount.cuh"
#include "sum/tuned_launch.cuh"

namespace warpgauge {

// Beyond this size one block would take too long, and a second launch is the smaller cost.
template <typename T>
inline constexpr std::uint64_t most_for_one_block = (1U << 20U) / sizeof(Accumulator<T>);

// The result that asks the second launch for a recount: a NaN that no sum has.
template <typename Result>
__device__ Result undecided() {
  Result result;
  memset(&result, 0xff, sizeof result);
  return result;
}

// Of the terms from `first` up to `end`, in shared memory. Not inlined, to keep it out of the way
// of the usual path.
template <typename T, int Vectors>
__device__ __noinline__ FixedPoint& recount_in_block(Terms<T, Vectors> terms, std::uint64_t first,
                                                     std::uint64_t end) {
  __shared__ BlockRecount<T, Vectors> block;
  __shared__ FixedPoint total;
  for (unsigned word = threadIdx.x; word < FixedPoint::word_count; word += blockDim.x)
    total.words[word] = 0;
#pragma unroll 1
  for (; first < end; first += block.most_terms())
    block.add(terms, first, min(first + block.most_terms(), end), total);
  return total;
}

template <typename Result>
__device__ __noinline__ Result rounded(FixedPoint& total) {
  return total.rounded<Result>();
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

  template <typename Job>
  __device__ static void start(const Job& job) {
    if (job.size > most_for_one_block<T>) let_later_kernels_start();
  }

  template <typename Job>
  __device__ static void finish(const Job& job, const Bounds& total) {
    const auto [is_certain, result] = total.decide();
    if (threadIdx.x == 0) *job.result = is_certain ? result : undecided<Result>();
    if (job.size > most_for_one_block<T> || __syncthreads_or(threadIdx.x == 0 && !is_certain) == 0)
      return;
    FixedPoint& sum = recount_in_block(job.terms, 0, job.size);
    if (threadIdx.x == 0) *job.result = rounded<Result>(sum);
  }
};

// All zero bytes between launches.
struct Recount {
  FixedPoint total;
  unsigned ticket;
};

template <typename T, int Vectors>
__global__ void __launch_bounds__(256, 4)
    recount_if_undecided(Terms<T, Vectors> terms, std::uint64_t size, Recount* recount,
                         Accumulator<T>* result) {
  using Bits = std::conditional_t<std::is_same_v<T, double>, std::uint64_t, std::uint32_t>;
  wait_for_earlier_kernels();
  if (same_bits<Bits>(*result) != same_bits<Bits>(undecided<Accumulator<T>>())) return;

  const std::uint64_t share = ceil_div(ceil_div(size, gridDim.x), warp_size) * warp_size;
  FixedPoint& sum =
      recount_in_block(terms, blockIdx.x * share, min((blockIdx.x + 1) * share, size));
  auto* const total = reinterpret_cast<unsigned long long*>(recount->total.words);
  const unsigned word = threadIdx.x;
  if (word < FixedPoint::word_count && sum.words[word] != 0)
    atomicAdd(total + word, sum.words[word]);
  if (!is_last_block(&recount->ticket, gridDim.x)) return;
  if (word < FixedPoint::word_count)
    sum.words[word] = static_cast<std::int64_t>(atomicExch(total + word, 0));
  __syncthreads();
  if (threadIdx.x == 0) *result = rounded<Accumulator<T>>(sum);
}

// The scratch holds the mailboxes, and then a Recount.
template <typename T, int Vectors>
struct ExactSum {
  using Bounded = TunedReduction<BoundedSum<T, Vectors>>;

  static Plan plan(const Problem& problem) {
    Plan plan = Bounded::plan(problem);
    if (problem.size <= most_for_one_block<T> || !plan.refusal.empty()) return plan;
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
