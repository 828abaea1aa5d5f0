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

// A heavy reduction's values are wider than a number, and so slower to add up and to collect.
enum class Weight : std::uint8_t { light, heavy };

namespace detail {

class SumShapeChooser {
 public:
  SumShapeChooser(const Problem& problem, std::uint64_t width, int vectors, Weight weight)
      : problem_(problem), width_(width), vectors_(vectors), weight_(weight) {}

  [[nodiscard]] SumShape choose() const {
    const std::uint64_t resident_packs = resident_blocks() * short_block * most_sum_items(vectors_);
    if (weight_ == Weight::heavy && problem_.grid == 0 && packs_ > resident_packs)
      return few_readers();
    SumShape shape{.block = block_, .items = problem_.items != 0 ? problem_.items : items()};
    const std::uint64_t tiles = tiles_of(shape);
    shape.reader_blocks = problem_.grid != 0 ? problem_.grid : std::min(tiles, most_readers(tiles));
    shape.is_short = may_be_short() && shape.reader_blocks == tiles;
    if (shape.reader_blocks == 1) return shape;
    shape.combine = shape.is_short && shape.reader_blocks <= cluster_blocks()
                        ? CombineMethod::cluster
                        : CombineMethod::mailboxes;
    return shape;
  }

 private:
  [[nodiscard]] std::uint64_t bytes() const { return packs_ * vectors_ * 16; }

  [[nodiscard]] std::uint64_t tiles_of(const SumShape& shape) const {
    return ceil_div(ceil_div(packs_, shape.items), shape.block);
  }

  [[nodiscard]] std::uint64_t choose_block() const {
    if (problem_.block != 0) return problem_.block;
    const std::uint64_t load = load_of(packs_, short_block, device_.multiprocessors);
    return load > tuning_.most_short_load ? tuning_.wide_block : short_block;
  }

  [[nodiscard]] bool may_be_short() const { return block_ == short_block && problem_.grid == 0; }

  // 1 where there can be no cluster.
  [[nodiscard]] std::uint64_t cluster_blocks() const {
    if (!may_be_short() || bytes() > grid_.most_cluster_bytes) return 1;
    return std::clamp<std::uint64_t>(device_.max_cluster_blocks, 1, largest_cluster);
  }

  [[nodiscard]] std::uint64_t resident_blocks() const {
    return device_.multiprocessors * grid_.resident_blocks;
  }

  [[nodiscard]] bool fills_l2() const {
    return may_be_short() && bytes() > device_.l2_bytes / 8 * grid_.resident_eighths &&
           bytes() <= device_.l2_bytes;
  }

  [[nodiscard]] std::uint64_t items_to_fit(std::uint64_t blocks) const {
    return std::bit_ceil(ceil_div(packs_, blocks * block_));
  }

  // The fewest that make the input fit one block or one cluster, or else the table's.
  [[nodiscard]] std::uint64_t items() const {
    const std::uint64_t most_in_registers = most_sum_items(vectors_);
    const std::uint64_t most = std::min(most_in_registers, grid_.most_thread_elements / width_);
    if (items_to_fit(1) <= (weight_ == Weight::heavy ? 2 : most)) return items_to_fit(1);
    if (cluster_blocks() > 1 && items_to_fit(cluster_blocks()) <= most)
      return items_to_fit(cluster_blocks());
    if (weight_ == Weight::heavy)
      return std::clamp<std::uint64_t>(items_to_fit(device_.multiprocessors), 4, most_in_registers);
    const ItemSteps& steps = block_ > short_block            ? tuning_.wide_blocks
                             : may_be_short() && !fills_l2() ? tuning_.short_blocks
                                                             : tuning_.narrow_blocks;
    return items_at(steps, load_of(packs_, block_, device_.multiprocessors), vectors_);
  }

  [[nodiscard]] std::uint64_t most_readers(std::uint64_t tiles) const {
    if (fills_l2()) return resident_blocks() - 1;  // and the collector
    const std::uint64_t most = block_ >= short_block ? grid_.most_blocks : grid_.usual_blocks;
    return std::clamp(tiles / grid_.tiles_per_block, device_.multiprocessors * grid_.usual_blocks,
                      device_.multiprocessors * most);
  }

  // A heavy reduction of a long input has as few blocks as keep the GPU busy.
  [[nodiscard]] SumShape few_readers() const {
    SumShape shape{.block = problem_.block != 0 ? problem_.block : 1024,
                   .items = problem_.items != 0 ? problem_.items : most_sum_items(vectors_)};
    const std::uint64_t tiles = tiles_of(shape);
    const std::uint64_t wave =
        ceil_div(resident_blocks() * short_block, std::max<std::uint64_t>(shape.block, 32));
    const std::uint64_t waves = std::clamp<std::uint64_t>(
        tiles / wave / grid_.heavy_tiles_per_block, 1, grid_.most_heavy_waves);
    shape.reader_blocks = std::clamp<std::uint64_t>(waves * wave - 1, 1, tiles);
    if (shape.reader_blocks > 1) shape.combine = CombineMethod::mailboxes;
    return shape;
  }

  const Problem& problem_;
  std::uint64_t width_;
  int vectors_;
  Weight weight_;
  const DeviceInfo& device_ = problem_.device;
  const SumTuning& tuning_ = sum_tuning(device_);
  const GridTuning& grid_ = tuning_.grid;
  std::uint64_t packs_ = std::max<std::uint64_t>(problem_.size / width_, 1);
  std::uint64_t block_ = choose_block();
};

}  // namespace detail

// `width` is the elements in a pack.
inline SumShape choose_sum_shape(const Problem& problem, std::uint64_t width, int vectors,
                                 Weight weight = Weight::light) {
  return detail::SumShapeChooser(problem, width, vectors, weight).choose();
}

}  // namespace warpgauge
