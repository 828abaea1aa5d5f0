// How a tuned row kernel picks its launch. Whatever a case fixes is kept, and the rest is chosen to
// fit. No choice changes the result's bits.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "common/tuned_variant.hpp"

namespace warpgauge {

// With 64 registers for each thread of the widest block, half of them hold the row.
inline constexpr unsigned widest_row_block = 1024;
inline constexpr unsigned fewest_row_items = 2;
inline constexpr unsigned most_row_items = 8;

// These fill eight multiprocessors, which is all that a cluster can count on.
inline constexpr std::uint64_t most_cluster_threads = std::uint64_t{8} * widest_row_block;
inline constexpr std::uint64_t any_blocks = UINT64_MAX;  // for blocks that need no cluster

// Who holds a row.
enum class TeamKind : std::uint8_t {
  lanes,    // a warp, or a part of one
  block,    // one block
  cluster,  // several blocks
  // For a row that is too wide for those, or a GPU without clusters: each pass reads it again.
  rereading_block,
  rereading_cluster,
  parts,  // for a plain sum: several blocks, whose sums another launch folds
};

WARPGAUGE_HOST_DEVICE constexpr bool rereads(TeamKind kind) {
  return kind == TeamKind::rereading_block || kind == TeamKind::rereading_cluster;
}

// Each kernel takes a third of a second to compile, so a team has only the counts that can pay.
constexpr unsigned fewest_items(TeamKind kind) {
  return kind == TeamKind::cluster || kind == TeamKind::parts ? 4 : fewest_row_items;
}

constexpr unsigned most_items(TeamKind kind) {
  if (rereads(kind)) return fewest_row_items;
  return kind == TeamKind::lanes ? 4 : most_row_items;
}

// A team's shape, as powers of two.
struct TeamBits {
  std::uint8_t lanes = 0;    // of a warp, for each row
  std::uint8_t threads = 0;  // of a block
  std::uint8_t blocks = 0;   // for each row
  std::uint8_t tiles = 0;    // for each thread
};

struct RowShape {
  TeamKind kind = TeamKind::lanes;
  std::uint64_t items = 1;
  std::uint64_t block = 0;
  std::uint64_t lanes = 32;
  std::uint64_t blocks = 1;
  std::uint64_t tiles = 1;

  [[nodiscard]] std::uint64_t grid(std::uint64_t rows) const {
    return kind == TeamKind::lanes ? ceil_div(rows, block / lanes) : rows * blocks;
  }

  [[nodiscard]] TeamBits bits() const {
    const auto log = [](std::uint64_t count) {
      return static_cast<std::uint8_t>(std::countr_zero(count));
    };
    return {log(lanes), log(block), log(blocks), log(tiles)};
  }
};

// `threads` and `items` are powers of two, for where the problem does not fix its own. Up to
// `most_blocks` can share a row of `packs`.
inline RowShape fit_row_shape(const Problem& problem, std::uint64_t packs, std::uint64_t threads,
                              std::uint64_t items, std::uint64_t most_blocks) {
  using enum TeamKind;
  const std::uint64_t padded = std::bit_ceil(packs);
  RowShape shape{.items = problem.items != 0 ? problem.items : items,
                 .block = problem.block != 0 ? problem.block : threads};
  const auto team = [&] { return ceil_div(padded, shape.items); };
  const auto blocks = [&] { return ceil_div(team(), shape.block); };
  if (problem.items == 0) {
    while (shape.items > fewest_row_items && shape.items > padded) shape.items /= 2;
    if (team() <= shape.lanes) {
      shape.items = std::min<std::uint64_t>(shape.items, most_items(lanes));
    } else if (team() < shape.block && padded <= shape.lanes * most_items(lanes)) {
      // A smaller block for each row would wait for the GPU to start so many of them.
      shape.items = most_items(lanes);
    }
  }
  if (team() <= shape.lanes && shape.items <= most_items(lanes)) {
    shape.lanes = team();
    return shape;
  }

  if (problem.items == 0 && blocks() > 1)
    shape.items = std::max<std::uint64_t>(shape.items, fewest_items(cluster));
  const auto room = [&] {
    if (most_blocks == any_blocks) return most_blocks;
    return std::min(most_blocks, most_cluster_threads / shape.block);
  };
  const auto fits = [&] { return blocks() <= (shape.items < fewest_items(cluster) ? 1 : room()); };
  while (!fits() && problem.items == 0 && shape.items < most_row_items) shape.items *= 2;
  while (!fits() && problem.block == 0 && shape.block < widest_row_block) shape.block *= 2;
  if (problem.block == 0) shape.block = std::clamp(team(), shape.lanes, shape.block);
  if (fits()) {
    shape.blocks = blocks();
    shape.kind = shape.blocks > 1 ? cluster : block;
    return shape;
  }

  shape.items = fewest_row_items;
  shape.blocks = std::min(blocks(), room());
  shape.tiles = blocks() / shape.blocks;
  shape.kind = shape.blocks > 1 ? rereading_cluster : rereading_block;
  return shape;
}

}  // namespace warpgauge
