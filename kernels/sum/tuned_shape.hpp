// How the tuned sum picks its launch. Whatever a case fixes is kept, and the rest is chosen to fit.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "common/tuned_variant.hpp"

namespace warpgauge {

// As many packs of each vector as fit in the 64 registers that a block of 1024 leaves a thread.
constexpr int most_sum_items(int vectors) { return vectors == 1 ? 8 : 4; }

enum class Meeting : std::uint8_t { one_block, cluster, mailboxes };

struct SumShape {
  std::uint64_t block = short_block;
  std::uint64_t items = 1;    // packs of each vector that a thread loads in one step
  std::uint64_t workers = 1;  // blocks that read the input
  bool is_short = false;      // every block has one tile
  Meeting meeting = Meeting::one_block;
};

inline SumShape choose_sum_shape(const Problem& problem, std::uint64_t packs, int vectors) {
  const DeviceInfo& device = problem.device;
  const auto most_items = static_cast<std::uint64_t>(most_sum_items(vectors));
  const std::uint64_t most_short_tiles = device.multiprocessors * 32;
  const bool streams = packs > most_short_tiles * short_block * 4;

  SumShape shape;
  shape.block = problem.block != 0 ? problem.block : (streams ? 512 : short_block);
  const bool may_be_short = shape.block == short_block && problem.grid == 0;
  const bool may_cluster =
      may_be_short && device.max_cluster_blocks > 1 && packs * vectors <= 32768;
  const auto items_to_fit = [&](std::uint64_t blocks) {
    return std::bit_ceil(ceil_div(packs, blocks * shape.block));
  };

  if (problem.items != 0) {
    shape.items = problem.items;
  } else if (items_to_fit(1) <= most_items) {
    shape.items = items_to_fit(1);
  } else if (may_cluster && items_to_fit(device.max_cluster_blocks) <= most_items) {
    shape.items = items_to_fit(device.max_cluster_blocks);
  } else if (streams) {
    shape.items = vectors < 3 ? 4 : 2;
  } else {
    shape.items =
        std::clamp<std::uint64_t>(items_to_fit(ceil_div(device.multiprocessors, 2)), 2, 4);
  }

  const std::uint64_t tiles = ceil_div(ceil_div(packs, shape.items), shape.block);
  shape.is_short = may_be_short && tiles <= most_short_tiles;
  shape.workers = problem.grid != 0 ? problem.grid : std::min(tiles, device.multiprocessors * 32);
  if (shape.workers == 1) return shape;
  const bool fits_cluster = may_cluster && shape.workers <= device.max_cluster_blocks;
  shape.meeting = fits_cluster ? Meeting::cluster : Meeting::mailboxes;
  return shape;
}

}  // namespace warpgauge
