// How the tuned add picks its launch.
#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "common/tuned_variant.hpp"

namespace warpgauge {

struct ShortAdd {
  std::uint64_t most_kib_per_sm;  // of one vector
  unsigned word_bytes;
  unsigned items;
};

// The measurements are f32 on an H200, cold, as CUB's time over ours: with the row's shape, and
// with the last row's. Four or eight items gain 3% from 10 to 16 MiB there, but lose up to 8% on
// an H100.
inline constexpr std::array<ShortAdd, 3> short_adds{{
    {32, 8, 1},   // 2^20: 1.05, against 1.04
    {64, 16, 2},  // 2^21: 1.05, against 1.02
    {512, 16, 1},
}};

// A row of the table, or none for the kernel with loops. Whatever a case fixes is kept.
inline std::optional<std::size_t> choose_short_add(const Problem& problem,
                                                   std::uint64_t element_bytes) {
  if ((problem.block != 0 && problem.block != short_block) || problem.grid != 0)
    return std::nullopt;
  const std::uint64_t kib_per_sm =
      ceil_div(problem.size, problem.device.multiprocessors * 1024 / element_bytes);
  for (std::size_t row = 0; row < short_adds.size(); ++row) {
    const ShortAdd& shape = short_adds.at(row);
    if (kib_per_sm <= shape.most_kib_per_sm && (problem.items == 0 || problem.items == shape.items))
      return row;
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
