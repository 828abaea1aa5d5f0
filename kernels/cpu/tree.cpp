// On one CPU core, in tiles of `block` elements: each tile is halved while it is in the cache, and
// then the tiles' sums are.
#include <algorithm>

#include "common/terms.hpp"
#include "cpu/family.hpp"

namespace warpgauge {
namespace {

template <typename T>
struct TiledAdd {
  static Plan plan(const Problem& /*problem*/) { return {}; }

  static void enqueue(const Call& call) {
    const Problem& problem = call.problem;
    for (std::uint64_t start = 0; start < problem.size; start += problem.block) {
      add_range<T>(call, start, std::min(start + problem.block, problem.size));
    }
  }
};

template <typename T, int Vectors>
struct TiledSum {
  using Sum = Accumulator<T>;

  static Plan plan(const Problem& problem) {
    const std::uint64_t tile = std::min(problem.block, problem.size);
    const std::uint64_t tiles = ceil_div(problem.size, tile);
    return {.scratch_bytes = (tiles + tile) * sizeof(Sum),
            .depth = halvings(tile) + halvings(tiles)};
  }

  static void enqueue(const Call& call) {
    const auto terms = Terms<T, Vectors>::of(call);
    const Problem& problem = call.problem;
    const std::uint64_t tiles = ceil_div(problem.size, problem.block);
    Sum* const tile_sums = call.scratch<Sum>();
    Sum* const values = tile_sums + tiles;
    for (std::uint64_t tile = 0; tile < tiles; ++tile) {
      const std::uint64_t start = tile * problem.block;
      const std::uint64_t count = std::min(problem.block, problem.size - start);
      for (std::uint64_t i = 0; i < count; ++i) values[i] = terms[start + i];
      tile_sums[tile] = halve_to_one(values, count);
    }
    *call.output<Sum>() = halve_to_one(tile_sums, tiles);
  }
};

const CpuFamily<TiledAdd, TiledSum> tree("tree", BlockChoice::sweep);

}  // namespace
}  // namespace warpgauge
