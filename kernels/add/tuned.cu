// 16-byte loads and stores, one tile to a block, and as few instructions as can be before the
// first load.
#include <algorithm>

#include "common/items.hpp"
#include "common/pack.cuh"
#include "common/tuned_variant.hpp"

namespace warpgauge {
namespace {

constexpr int most_items = 4;

// The first `wide_tiles` tiles are made of packs. The elements behind the last whole pack, or all
// of them if a vector is unaligned, make further tiles, so that no warp waits for memory twice.
template <typename T>
struct AddArguments {
  const T* a;
  const T* b;
  T* sums;
  std::uint64_t packs;
  std::uint64_t wide_tiles;
  std::uint64_t tiles;
  std::uint64_t size;
};

template <int Items, typename T>
__device__ void add_wide_tile(const AddArguments<T>& job, std::uint64_t tile) {
  const std::uint64_t first = tile * blockDim.x * Items + threadIdx.x;
  Pack<T> a[Items];
  Pack<T> b[Items];
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    const std::uint64_t at = first + item * blockDim.x;
    a[item] = load_pack_if(at < job.packs, job.a, at);
    b[item] = load_pack_if(at < job.packs, job.b, at);
  }
#pragma unroll
  for (int item = 0; item < Items; ++item) {
    const std::uint64_t at = first + item * blockDim.x;
    if (at < job.packs) store_pack(job.sums, at, a[item] + b[item]);
  }
}

template <typename T, int Items>
__global__ void __launch_bounds__(1024, 1) add_wide(const AddArguments<T> job) {
  // The first tile stands outside the loops, whose set-up would delay its loads. A block beyond
  // the wide tiles finds no pack in it.
  add_wide_tile<Items>(job, blockIdx.x);
  std::uint64_t tile = blockIdx.x;
  if (tile < job.wide_tiles) {
#pragma unroll 1
    while ((tile += gridDim.x) < job.wide_tiles) add_wide_tile<Items>(job, tile);
  }
#pragma unroll 1
  for (; tile < job.tiles; tile += gridDim.x) {
    const std::uint64_t i =
        job.packs * Pack<T>::width + (tile - job.wide_tiles) * blockDim.x + threadIdx.x;
    if (i < job.size) job.sums[i] = job.a[i] + job.b[i];
  }
}

template <typename T>
struct TunedAdd {
  static std::uint64_t items_of(const Problem& problem) {
    return std::max<std::uint64_t>(problem.items, 1);
  }

  static std::uint64_t block_of(const Problem& problem) {
    if (problem.block != 0) return problem.block;
    const std::uint64_t packs = problem.size / Pack<T>::width;
    const std::uint64_t per_multiprocessor = packs / problem.device.multiprocessors;
    if (per_multiprocessor < 64) return 128;
    return per_multiprocessor < 1024 ? 256 : 1024;
  }

  static AddArguments<T> tiling(const Problem& problem, bool aligned) {
    const std::uint64_t block = block_of(problem);
    AddArguments<T> job{.packs = aligned ? problem.size / Pack<T>::width : 0, .size = problem.size};
    job.wide_tiles = ceil_div(ceil_div(job.packs, items_of(problem)), block);
    job.tiles = job.wide_tiles + ceil_div(job.size - job.packs * Pack<T>::width, block);
    return job;
  }

  static auto kernel_for(const Problem& problem) {
    return with_items<most_items>(
        items_of(problem),
        []<int Items>(std::integral_constant<int, Items>) { return &add_wide<T, Items>; });
  }

  static Plan plan(const Problem& problem) {
    if (!has_kernel_for_items(items_of(problem), most_items)) {
      return refuse_items(problem.items, most_items);
    }
    const std::uint64_t tiles = std::min<std::uint64_t>(tiling(problem, true).tiles, INT32_MAX);
    const std::uint64_t grid = problem.grid != 0 ? problem.grid : tiles;
    return {.passes = {pass_of(kernel_for(problem), grid, block_of(problem))}};
  }

  static void enqueue(const Call& call) {
    AddArguments<T> job = tiling(call.problem, inputs_are_aligned(call, sizeof(Pack<T>)) &&
                                                   is_aligned(call.output_data, sizeof(Pack<T>)));
    job.a = call.input<T>(0);
    job.b = call.input<T>(1);
    job.sums = call.output<T>();
    launch(call, 0, kernel_for(call.problem), job);
  }
};

const CudaVariant<TunedAdd> add(tuned_variant("add"));

}  // namespace
}  // namespace warpgauge
