// How the tuned add picks its launch.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "common/tuned_variant.hpp"

namespace warpgauge {

// The packs that a thread of the short kernel takes, or none for the kernel with loops. Whatever a
// case fixes is kept.
inline std::optional<std::uint64_t> choose_short_add(const Problem& problem,
                                                     std::uint64_t element_bytes) {
  const std::uint64_t kib_per_sm =
      ceil_div(problem.size, problem.device.multiprocessors * 1024 / element_bytes);
  if ((problem.block != 0 && problem.block != short_block) || problem.grid != 0 ||
      problem.items > 2 || kib_per_sm > 512)
    return std::nullopt;
  // Two gain up to 3% at some lengths on an H200, but lose up to 14% on a hot H100.
  return std::max<std::uint64_t>(problem.items, 1);
}

// Each vector is cut into `items` equal parts, of a whole number of packs for every warp, and a
// rest.
struct AddParts {
  std::uint64_t part_bytes = 0;
  std::uint64_t threads = 0;  // one for each pack of a part, and one for each element of the rest
};

inline AddParts cut_into_parts(std::uint64_t items, std::uint64_t size,
                               std::uint64_t element_bytes) {
  constexpr std::uint64_t pack_bytes = 16;
  constexpr std::uint64_t warp_bytes = 32 * pack_bytes;
  const std::uint64_t part_bytes = size * element_bytes / items / warp_bytes * warp_bytes;
  const std::uint64_t rest = size - items * part_bytes / element_bytes;
  return {part_bytes, part_bytes / pack_bytes + rest};
}

}  // namespace warpgauge
