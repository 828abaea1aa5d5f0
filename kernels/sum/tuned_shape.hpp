// How the tuned sum picks its launch. Whatever a case fixes is kept, and the rest is chosen to fit.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "warpgauge/kernel.hpp"

namespace warpgauge {

// The block size with kernels of its own, since knowing it shortens the block's sum.
inline constexpr unsigned small_block = 256;

// As many packs of each vector as fit in the 64 registers that a block of 1024 leaves a thread.
constexpr int most_sum_items(int vectors) { return vectors == 1 ? 8 : 4; }

struct SumShape {
  std::uint64_t block = small_block;
  std::uint64_t items = 1;    // packs of each vector that a thread loads in one step
  std::uint64_t workers = 1;  // blocks that read the input
  bool clustered = false;
};

inline SumShape choose_sum_shape(const Problem& problem, std::uint64_t packs, int vectors) {
  const DeviceInfo& device = problem.device;
  const auto most_items = static_cast<std::uint64_t>(most_sum_items(vectors));
  const bool streams = packs > device.multiprocessors * 16 * small_block * 4;

  SumShape shape;
  shape.block = problem.block != 0 ? problem.block : (streams ? 512 : small_block);
  const auto items_to_fit = [&](std::uint64_t blocks) {
    return std::bit_ceil(ceil_div(packs, blocks * shape.block));
  };
  const bool may_cluster = shape.block == small_block && problem.grid == 0 &&
                           device.max_cluster_blocks > 1 && packs * vectors <= 32768;

  if (problem.items != 0) {
    shape.items = problem.items;
  } else if (items_to_fit(1) <= most_items) {
    shape.items = items_to_fit(1);
  } else if (may_cluster && items_to_fit(device.max_cluster_blocks) <= most_items) {
    shape.items = items_to_fit(device.max_cluster_blocks);
  } else {
    shape.items = std::clamp<std::uint64_t>(items_to_fit(device.multiprocessors), 2, 4);
  }

  const std::uint64_t tiles = ceil_div(ceil_div(packs, shape.items), shape.block);
  const std::uint64_t most_workers = device.multiprocessors * 32;
  shape.workers = problem.grid != 0 ? problem.grid : std::min(tiles, most_workers);
  shape.clustered = may_cluster && shape.workers > 1 && shape.workers <= device.max_cluster_blocks;
  return shape;
}

}  // namespace warpgauge
