// Every thread keeps four loads in flight, whatever the width of a row: a short row has a part of a
// warp, and a long one a block or several. `Width` is 1 where rows do not start at 16 bytes.
#pragma once

#include "common/block_sum.cuh"
#include "common/early_launch.cuh"
#include "common/pack.cuh"
#include "rowsum/matrix.hpp"

namespace warpgauge {

inline constexpr unsigned row_loads = 4;

template <typename T>
struct RowJob {
  const T* cells;
  Matrix matrix;
  Accumulator<T>* sums;
  unsigned lane_bits;  // a short row has 2 to this power of lanes
  unsigned parts;      // a long row has this many blocks, and as many sums
};

// A team of lanes takes `Rows` rows at once. Neighbouring teams have neighbouring rows.
template <typename T, int Width, unsigned Rows>
__global__ void __launch_bounds__(1024, 1) sum_short_rows(const RowJob<T> job) {
  constexpr unsigned steps = row_loads / Rows;
  const auto* const cells = reinterpret_cast<const Pack<T, Width>*>(job.cells);
  const auto packs = static_cast<unsigned>(job.matrix.cols / Width);
  const unsigned lanes = 1U << job.lane_bits;
  const unsigned lane = threadIdx.x & (lanes - 1);
  const unsigned teams = blockDim.x >> job.lane_bits;
  const auto row_of = [&](unsigned r) {
    return (std::uint64_t{blockIdx.x} * Rows + r) * teams + (threadIdx.x >> job.lane_bits);
  };

  wait_for_earlier_kernels();
  Accumulator<T> sums[Rows]{};
#pragma unroll 1
  for (unsigned first = lane; first < packs; first += steps * lanes) {
    Pack<T, Width> loaded[row_loads][1];
#pragma unroll
    for (unsigned load = 0; load < row_loads; ++load) {
      const std::uint64_t row = row_of(load / steps);
      const unsigned pack = first + load % steps * lanes;
      loaded[load][0] = load_if(row < job.matrix.rows && pack < packs, cells + row * packs + pack);
    }
#pragma unroll
    for (unsigned load = 0; load < row_loads; ++load) sums[load / steps] += pack_sum(loaded[load]);
  }
#pragma unroll 1
  for (unsigned step = lanes / 2; step > 0; step /= 2) {
#pragma unroll
    for (Accumulator<T>& sum : sums) sum += shuffle_down(sum, step, warp_size);
  }
#pragma unroll
  for (unsigned r = 0; r < Rows; ++r) {
    if (lane == 0 && row_of(r) < job.matrix.rows) job.sums[row_of(r)] = sums[r];
  }
}

// A block sums one part of a row. Within 32 registers, a multiprocessor holds all the threads it
// can.
template <typename T, int Width>
__global__ void __maxnreg__(32) sum_long_rows(const RowJob<T> job) {
  const std::uint64_t packs = job.matrix.cols / Width;
  const unsigned tile = blockDim.x * row_loads;
  const std::uint64_t first = std::uint64_t{blockIdx.x % job.parts} * tile + threadIdx.x;
  const auto* cell =
      reinterpret_cast<const Pack<T, Width>*>(job.cells) + blockIdx.x / job.parts * packs + first;

  wait_for_earlier_kernels();
  Accumulator<T> sum{};
  auto left = static_cast<std::int64_t>(packs - first);
  const auto add = [&](bool is_whole) {
    Pack<T, Width> loaded[row_loads][1];
#pragma unroll
    for (unsigned load = 0; load < row_loads; ++load)
      loaded[load][0] = load_if(is_whole || (load + 1 < row_loads && load * blockDim.x < left),
                                cell + load * blockDim.x);
#pragma unroll
    for (const auto& each : loaded) sum += pack_sum(each);
  };
  // The loop tests no load, which would take the registers that the loads need.
#pragma unroll 1
  for (; left > tile - blockDim.x; left -= job.parts * tile, cell += job.parts * tile) add(true);
  if (left > 0) add(false);
  sum = block_sum<0>(sum);
  if (threadIdx.x == 0) job.sums[blockIdx.x] = sum;
}

// A second launch costs less than a fence and a ticket in each of thousands of blocks.
template <typename Sum>
__global__ void add_up_parts(const Sum* part_sums, unsigned parts, Sum* sums) {
  wait_for_earlier_kernels();
  Sum sum{};
  for (unsigned part = threadIdx.x; part < parts; part += blockDim.x)
    sum += part_sums[std::uint64_t{blockIdx.x} * parts + part];
  sum = block_sum<0>(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

}  // namespace warpgauge
