// How the tuned add picks its launch.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "warpgauge/kernel.hpp"

namespace warpgauge {

struct ShortAdd {
  std::uint64_t most_kib_per_sm;  // of one vector
  unsigned word_bytes;
  int items;
  unsigned block;
};

// Reading everything and then writing it is faster than doing both together. So while the sums fit
// in the multiprocessors' registers, a thread takes as many words as keep the grid resident.
//
// The measurements are f32 on an H200, cold, as CUB's time over ours: with the row's shape, and
// with the last row's. Blocks of 256 in the third row are below 0.97 hot at some sizes.
inline constexpr std::array<ShortAdd, 5> short_adds{{
    {32, 8, 1, 256},     // 2^20:     1.05, against 1.04
    {64, 16, 2, 256},    // 2^21:     1.05, against 1.02
    {96, 16, 4, 128},    // 3 * 2^20: 1.05, against 1.02
    {126, 16, 8, 1024},  // 2^22:     1.05, against 1.02
    {512, 16, 1, 256},
}};

// A row of the table, or none for the kernel with loops. Whatever a case fixes is kept.
inline std::optional<std::size_t> choose_short_add(const Problem& problem,
                                                   std::uint64_t element_bytes) {
  const std::uint64_t kib_per_sm =
      ceil_div(problem.size, problem.device.multiprocessors * 1024 / element_bytes);
  const auto* const best = std::ranges::find_if(
      short_adds, [&](const ShortAdd& shape) { return kib_per_sm <= shape.most_kib_per_sm; });
  if (best == short_adds.end() || problem.grid != 0) return std::nullopt;

  for (const ShortAdd* shape : {best, &short_adds.back()}) {
    if ((problem.block == 0 || problem.block == shape->block) &&
        (problem.items == 0 || problem.items == static_cast<std::uint64_t>(shape->items))) {
      return shape - short_adds.data();
    }
  }
  return std::nullopt;
}

// Each vector is cut into `items` equal parts, of a whole number of words for every warp, and a
// rest.
struct AddParts {
  std::uint64_t part_bytes = 0;
  std::uint64_t threads = 0;  // one for each word of a part, and one for each element of the rest
};

inline AddParts cut_into_parts(const ShortAdd& shape, std::uint64_t size,
                               std::uint64_t element_bytes) {
  const std::uint64_t warp_bytes = std::uint64_t{32} * shape.word_bytes;
  const std::uint64_t part_bytes = size * element_bytes / shape.items / warp_bytes * warp_bytes;
  const std::uint64_t rest = size - shape.items * part_bytes / element_bytes;
  return {part_bytes, part_bytes / shape.word_bytes + rest};
}

}  // namespace warpgauge
