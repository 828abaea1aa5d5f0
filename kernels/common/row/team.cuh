// The threads that share a row, and their sum in one fixed order.
//
// The order is the naive sum's: pad the row with zeros to a power of two, add the upper half onto
// the lower, and repeat. That joins elements by their index modulo a power of two, so the result
// has the same bits whatever the padding, and wherever the row starts within a pack.
//
// A team follows that order by taking the bits of an element's index from the highest down:
//
//   | a thread's packs | warp | block | lane | place in the pack |
//
// So a thread brings one sum for each place in a pack, and these stay apart until the last step.
#pragma once

#include "common/block_sum.cuh"
#include "common/cluster_mail.cuh"
#include "common/pack.cuh"
#include "common/row/shape.hpp"

namespace warpgauge {

// Of `Count` values that lie `step` apart. The even ones and the odd ones meet last.
template <int Count, typename Value>
__device__ Value fold(const Value* values, int step = 1) {
  if constexpr (Count == 1) {
    return values[0];
  } else {
    return fold<Count / 2>(values, 2 * step) + fold<Count / 2>(values + step, 2 * step);
  }
}

// The same for 2^bits values, of which there are at most `Most`.
template <int Most, typename Value>
__device__ Value fold_some(const Value* values, int step, unsigned bits) {
  if constexpr (Most > 1) {
    if ((1U << bits) < Most) return fold_some<Most / 2>(values, step, bits);
  }
  return fold<Most>(values, step);
}

template <typename Value>
__device__ Value across(Value value, unsigned distance) {
  return __shfl_xor_sync(lane_mask(warp_size), value, distance);
}

// Over 2 * distance lanes and then over the places. Two lanes split the work: one takes the even
// places of both and the other the odd ones, which takes a third of the shuffles.
template <typename Value, int Width>
__device__ Value fold_lanes(const Pack<Value, Width>& sums, unsigned distance) {
  if constexpr (Width == 1) {
    Value sum = sums.elements[0];
#pragma unroll
    for (unsigned step = warp_size / 2; step > 0; step /= 2) {
      if (step <= distance) sum += across(sum, step);
    }
    return sum;
  } else {
    if (distance == 0) return fold<Width>(sums.elements);
    const bool takes_odd = (threadIdx.x & distance) != 0;
    Pack<Value, Width / 2> half;
#pragma unroll
    for (int e = 0; e < Width / 2; ++e) {
      const Value even = sums.elements[2 * e];
      const Value odd = sums.elements[2 * e + 1];
      half.elements[e] = (takes_odd ? odd : even) + across(takes_odd ? even : odd, distance);
    }
    const Value sum = fold_lanes(half, distance / 2);
    return sum + across(sum, distance);
  }
}

__device__ inline float largest_of_lanes(float value, unsigned distance = warp_size / 2) {
#pragma unroll
  for (unsigned step = warp_size / 2; step > 0; step /= 2) {
    if (step <= distance) value = fmaxf(value, across(value, step));
  }
  return value;
}

// A warp or a part of one. Every thread of a team gets each result.
template <typename Value, int Width>
class LaneTeam {
 public:
  __device__ LaneTeam(const TeamBits& bits, bool /*starts_with_largest*/) : bits_(bits) {}

  __device__ std::uint64_t row() const {
    return (std::uint64_t{blockIdx.x} << (bits_.threads - bits_.lanes)) +
           (threadIdx.x >> bits_.lanes);
  }
  __device__ unsigned size() const { return 1U << bits_.lanes; }
  __device__ unsigned member() const { return threadIdx.x & (size() - 1); }

  __device__ Value sum(const Pack<Value, Width>& sums) {
    // A whole warp's fold is quicker for knowing its size.
    return size() == warp_size ? fold_lanes(sums, warp_size / 2) : fold_lanes(sums, size() / 2);
  }
  __device__ float largest(float value) { return largest_of_lanes(value, size() / 2); }

 private:
  TeamBits bits_;
};

// One block or several. They form a cluster if they are to reduce anything together, which they
// can do twice, and to a maximum only the first time.
template <typename Value, int Width, bool IsCluster>
class BlockTeam {
 public:
  __device__ BlockTeam(const TeamBits& bits, bool starts_with_largest) : bits_(bits) {
    if constexpr (IsCluster) {
      if (threadIdx.x == 0) {
        const unsigned owned = (Width + blocks() - 1 - rank()) >> bits_.blocks;
        for (auto& arrivals : shared().columns_in)
          arrivals.expect((owned << bits_.blocks) * warp_size * sizeof(Value));
        shared().totals_in[0].expect((starts_with_largest ? blocks() : Width) * sizeof(Value));
        shared().totals_in[1].expect(Width * sizeof(Value));
      }
      start_cluster_meeting();
    }
  }

  __device__ std::uint64_t row() const { return blockIdx.x >> bits_.blocks; }
  __device__ unsigned size() const { return 1U << (bits_.threads + bits_.blocks); }
  __device__ unsigned member() const {
    return ((warp() << bits_.blocks) + rank()) * warp_size + lane();
  }

  // Folds the block's warps, and gives `use` a sum for each lane and place.
  template <typename Use>
  __device__ void fold_warps(const Pack<Value, Width>& sums, const Use& use) {
    extern __shared__ __align__(16) unsigned char row_team_memory[];
    Value* const columns = reinterpret_cast<Value*>(row_team_memory) + lane();
#pragma unroll
    for (int e = 0; e < Width; ++e) columns[(warp() * Width + e) * warp_size] = sums.elements[e];
    __syncthreads();
#pragma unroll 1
    for (unsigned e = warp(); e < Width; e += warps())
      use(e, fold_some<most_warps>(columns + e * warp_size, Width * warp_size, bits_.threads - 5));
  }

  __device__ Value sum(const Pack<Value, Width>& sums) {
    Value* const totals = shared().totals[round_];
    if constexpr (!IsCluster) {
      fold_warps(sums, [&](unsigned e, Value sum) {
        sum = fold_lanes(Pack<Value, 1>{sum}, warp_size / 2);
        if (lane() == 0) totals[e] = sum;
      });
      __syncthreads();
    } else {
      // Each place has one block that finishes it, and tells all the others.
      if (round_ == 0) finish_cluster_meeting();
      Arrivals& columns_in = shared().columns_in[round_];
      fold_warps(sums, [&](unsigned e, Value sum) {
        const unsigned owner = e & (blocks() - 1);
        columns_in.send(owner, &shared().columns[round_][e - owner + rank()][lane()], sum);
      });
#pragma unroll 1
      for (unsigned first = warp() << bits_.blocks; first + rank() < Width;
           first += warps() << bits_.blocks) {
        columns_in.wait();
        Value sum = fold_some<largest_cluster>(&shared().columns[round_][first][lane()], warp_size,
                                               bits_.blocks);
        sum = fold_lanes(Pack<Value, 1>{sum}, warp_size / 2);
        if (lane() < blocks())
          shared().totals_in[round_].send(lane(), totals + first + rank(), sum);
      }
      __syncthreads();  // before another sum overwrites the warps' columns
      shared().totals_in[round_].wait();
    }
    ++round_;
    return fold<Width>(totals);
  }

  __device__ float largest(float value) {
    value = largest_of_lanes(value);
    if (lane() == 0) shared().largest[warp()] = value;
    __syncthreads();
    const auto of_block = [&] {
      return largest_of_lanes(shared().largest[lane() & (warps() - 1)]);
    };
    ++round_;
    if constexpr (!IsCluster) return of_block();
    finish_cluster_meeting();
    if (warp() == 0) {
      value = of_block();
      if (lane() < blocks()) shared().totals_in[0].send(lane(), shared().totals[0] + rank(), value);
    }
    shared().totals_in[0].wait();
    return largest_of_lanes(shared().totals[0][lane() & (blocks() - 1)], largest_cluster / 2);
  }

  __device__ unsigned rank() const { return blockIdx.x & (blocks() - 1); }
  __device__ static unsigned lane() { return threadIdx.x % warp_size; }

 private:
  static constexpr int most_warps = widest_row_block / warp_size;

  struct Shared {
    alignas(16) Value totals[2][largest_cluster];
    Value largest[most_warps];
    Value columns[2][IsCluster ? largest_cluster : 1][warp_size];
    Arrivals columns_in[2];
    Arrivals totals_in[2];
  };

  __device__ static Shared& shared() {
    __shared__ Shared memory;
    return memory;
  }

  __device__ static unsigned warp() { return threadIdx.x / warp_size; }
  __device__ unsigned warps() const { return 1U << (bits_.threads - 5); }
  __device__ unsigned blocks() const { return 1U << bits_.blocks; }

  TeamBits bits_;
  int round_ = 0;
};

}  // namespace warpgauge
