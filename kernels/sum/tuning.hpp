// What differs between architectures in the tuned sum's launch, as data.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "common/tuned_variant.hpp"

namespace warpgauge {

// How long an input is for a GPU: a vector's 16-byte packs for each multiprocessor, and for each
// 256 threads of a block.
constexpr std::uint64_t load_of(std::uint64_t packs, std::uint64_t block,
                                std::uint64_t multiprocessors) {
  return ceil_div(packs * short_block, block * multiprocessors);
}

inline constexpr std::uint64_t any_load = UINT64_MAX;

struct ItemStep {
  std::uint64_t most_load;
  std::array<std::uint64_t, 3> items;  // for one, two and three vectors
};

using ItemSteps = std::vector<ItemStep>;  // by rising load, the last for any

inline std::uint64_t items_at(const ItemSteps& steps, std::uint64_t load, int vectors) {
  return std::ranges::lower_bound(steps, load, {}, &ItemStep::most_load)->items.at(vectors - 1);
}

// scripts/retune does not measure these, and copies them from the row that it starts from.
// Blocks are counted for each multiprocessor.
struct GridTuning {
  std::uint64_t most_thread_elements = 0;  // beyond it, one multiprocessor's arithmetic shows
  // A cluster shares one path to memory, which beyond this costs more than the mailboxes do.
  std::uint64_t most_cluster_bytes = 0;
  // A hot input between this part of L2 and all of it gets a grid that is resident at once. The
  // likely gain is that each tile then meets the same half of L2 on every launch.
  std::uint64_t resident_eighths = 0;
  std::uint64_t resident_blocks = 0;  // of 256 threads
  // Few tiles to a block keep the GPU evenly busy to the end, but many blocks hold up the
  // collector. One of under 256 threads gets only the usual number.
  std::uint64_t tiles_per_block = 0;
  std::uint64_t usual_blocks = 0;
  std::uint64_t most_blocks = 0;
  // A heavy reduction's longest inputs get several waves of blocks, so that quick multiprocessors
  // can take more.
  std::uint64_t heavy_tiles_per_block = 0;
  std::uint64_t most_heavy_waves = 0;
};

struct SumTuning {
  std::uint64_t architecture = 0;  // 0 for any that has no row
  std::string measured_on;
  std::uint64_t most_short_load = 0;  // beyond it, `auto` takes `wide_block`
  std::uint64_t wide_block = 0;
  ItemSteps short_blocks;   // blocks of 256 that may each have one tile
  ItemSteps narrow_blocks;  // other blocks of up to 256
  ItemSteps wide_blocks;
  GridTuning grid;
};

inline const std::vector<SumTuning>& sum_tunings() {
  static const std::vector<SumTuning> rows{
#include "sum/tunings.inc"
  };
  return rows;
}

inline const SumTuning& sum_tuning(const DeviceInfo& device) {
  const auto row = std::ranges::find(sum_tunings(), device.architecture, &SumTuning::architecture);
  return row != sum_tunings().end() ? *row : sum_tunings().front();
}

inline std::string note_on_tuning(const DeviceInfo& device) {
  if (!sum_tuning(device).measured_on.empty()) return "";
  return "The tuned reductions use an unmeasured default shape on sm_" +
         std::to_string(device.architecture) + "; scripts/retune measures one.";
}

}  // namespace warpgauge
