// How the tuned sum picks its launch. Whatever a case fixes is kept, and the rest is chosen to fit.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "sum/tuning.hpp"

namespace warpgauge {

// As many packs of each vector as fit in the 64 registers that a block of 1024 leaves a thread.
constexpr int most_sum_items(int vectors) { return vectors == 1 ? 8 : 4; }

enum class CombineMethod : std::uint8_t { one_block, cluster, mailboxes };

struct SumShape {
  std::uint64_t block = short_block;
  std::uint64_t items = 1;          // packs of each vector that a thread loads in one step
  std::uint64_t reader_blocks = 1;  // blocks that read the input
  bool is_short = false;            // every block has one tile
  CombineMethod combine = CombineMethod::one_block;
};

// A heavy fold's values are wider than a number, and so slower to add up and to collect.
enum class Weight : std::uint8_t { light, heavy };

// A heavy fold of a long input has as few reader blocks as keep the GPU busy: those that are
// resident at once, and for the longest a few times that, so that quick multiprocessors can take
// more.
inline SumShape few_readers(const Problem& problem, std::uint64_t packs, int vectors) {
  SumShape shape{.block = problem.block != 0 ? problem.block : 1024,
                 .items = problem.items != 0 ? problem.items : most_sum_items(vectors)};
  const std::uint64_t tiles = ceil_div(ceil_div(packs, shape.items), shape.block);
  const std::uint64_t resident =
      ceil_div(problem.device.multiprocessors * 1024, std::max<std::uint64_t>(shape.block, 32));
  const std::uint64_t waves = std::clamp<std::uint64_t>(tiles / resident / 12, 1, 4);
  shape.reader_blocks = std::clamp<std::uint64_t>(waves * resident - 1, 1, tiles);
  if (shape.reader_blocks > 1) shape.combine = CombineMethod::mailboxes;
  return shape;
}

// `width` is the elements in a pack. An input that fits one block or one cluster takes the fewest
// items that make it fit; any other of a light fold follows the GPU's row in tunings.inc.
inline SumShape choose_sum_shape(const Problem& problem, std::uint64_t width, int vectors,
                                 Weight weight = Weight::light) {
  const DeviceInfo& device = problem.device;
  const SumTuning& tuning = sum_tuning(device);
  // Beyond 32 elements a thread, one multiprocessor's arithmetic shows.
  const auto most_items = std::min<std::uint64_t>(most_sum_items(vectors), 32 / width);
  const std::uint64_t packs = std::max<std::uint64_t>(problem.size / width, 1);
  const bool is_heavy = weight == Weight::heavy;
  if (is_heavy && problem.grid == 0 &&
      packs > device.multiprocessors * 4 * short_block * most_sum_items(vectors))
    return few_readers(problem, packs, vectors);
  const bool streams = load_of(packs, short_block, device.multiprocessors) > tuning.most_short_load;

  SumShape shape;
  shape.block = problem.block != 0 ? problem.block : (streams ? tuning.wide_block : short_block);
  const bool may_be_short = shape.block == short_block && problem.grid == 0;
  // A cluster shares one path to memory, which beyond 512 KiB costs more than the mailboxes do.
  const bool may_cluster =
      may_be_short && device.max_cluster_blocks > 1 && packs * vectors <= 32768;
  const std::uint64_t cluster_blocks =
      std::min<std::uint64_t>(device.max_cluster_blocks, largest_cluster);
  // A hot input that nearly fills L2 can want a grid that is resident at once. The likely reason is
  // that each tile then goes to the same multiprocessor, and so the same half of L2, on every
  // launch.
  const std::uint64_t bytes = packs * vectors * 16;
  const bool fills_l2 = may_be_short && bytes > device.l2_bytes / 8 * tuning.resident_eighths &&
                        bytes <= device.l2_bytes;
  const auto items_to_fit = [&](std::uint64_t blocks) {
    return std::bit_ceil(ceil_div(packs, blocks * shape.block));
  };

  if (problem.items != 0) {
    shape.items = problem.items;
  } else if (items_to_fit(1) <= (is_heavy ? 2 : most_items)) {
    shape.items = items_to_fit(1);
  } else if (may_cluster && items_to_fit(cluster_blocks) <= most_items) {
    shape.items = items_to_fit(cluster_blocks);
  } else if (is_heavy) {
    shape.items =
        std::clamp<std::uint64_t>(items_to_fit(device.multiprocessors), 4, most_sum_items(vectors));
  } else {
    const ItemSteps& steps = shape.block > short_block   ? tuning.wide_blocks
                             : may_be_short && !fills_l2 ? tuning.short_blocks
                                                         : tuning.narrow_blocks;
    shape.items = items_at(steps, load_of(packs, shape.block, device.multiprocessors), vectors);
  }

  const std::uint64_t most_readers = device.multiprocessors * 32;
  const std::uint64_t tiles = ceil_div(ceil_div(packs, shape.items), shape.block);
  // Few tiles to a block keep the GPU evenly busy to the end; too many hold up the
  // collector, and soonest a small one.
  const std::uint64_t growth = shape.block >= short_block ? 4 : 1;
  const std::uint64_t resident_readers = device.multiprocessors * 4 - 1;  // and the collector
  const std::uint64_t reader_blocks =
      fills_l2 ? resident_readers : std::clamp(tiles / 4, most_readers, growth * most_readers);
  shape.reader_blocks = problem.grid != 0 ? problem.grid : std::min(tiles, reader_blocks);
  shape.is_short = may_be_short && tiles <= reader_blocks;
  if (shape.reader_blocks == 1) return shape;
  shape.combine = may_cluster && shape.is_short && shape.reader_blocks <= cluster_blocks
                      ? CombineMethod::cluster
                      : CombineMethod::mailboxes;
  return shape;
}

}  // namespace warpgauge
