// Turns a count of items per thread, known at run time, into a template argument.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <type_traits>

#include "warpgauge/kernel.hpp"

namespace warpgauge {

constexpr bool has_kernel_for_items(std::uint64_t items, std::uint64_t most) {
  return std::has_single_bit(items) && items <= most;
}

inline Plan refuse_items(std::uint64_t items, std::uint64_t most) {
  return Plan::refused(std::to_string(items) +
                       " items per thread; this kernel is built for powers of two up to " +
                       std::to_string(most) + ". Give --items one of those.");
}

// Calls `choose` with `items` as an std::integral_constant.
template <int Most, int Fewest = 1, typename Choose>
auto with_items(std::uint64_t items, Choose choose) {
  if constexpr (Most > Fewest) {
    if (items < Most) return with_items<Most / 2, Fewest>(items, choose);
  }
  return choose(std::integral_constant<int, Most>{});
}

}  // namespace warpgauge
