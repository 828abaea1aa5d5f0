// The values that an element of a result may have, in a form that a GPU can check.
#pragma once

#include <cmath>
#include <cstdint>

#include "warpgauge/types.hpp"

namespace warpgauge {

// NaN as the value demands NaN. A range from -infinity to infinity allows anything.
struct Allowed {
  double value = 0;
  double low = -HUGE_VAL;
  double high = HUGE_VAL;

  [[nodiscard]] WARPGAUGE_HOST_DEVICE bool is_anything() const {
    return low == -HUGE_VAL && high == HUGE_VAL;
  }
  [[nodiscard]] WARPGAUGE_HOST_DEVICE bool has(double got) const {
    return is_anything() || (got >= low && got <= high) || (got != got && value != value);
  }
  // How far the range reaches on the side of `got`.
  [[nodiscard]] WARPGAUGE_HOST_DEVICE double bound_towards(double got) const {
    return got < value ? value - low : high - value;
  }
};

// An element's rank holds its index, below its error as a share of its bound. The highest rank is
// therefore that of the first wrong element, or else of the one nearest to its bound.
inline constexpr unsigned rank_index_bits = 44;

WARPGAUGE_HOST_DEVICE inline std::uint64_t index_of_rank(std::uint64_t rank) {
  return ~rank & ((1ULL << rank_index_bits) - 1);
}

WARPGAUGE_HOST_DEVICE inline std::uint64_t rank_of(const Allowed& allowed, double got,
                                                   std::uint64_t index) {
  constexpr std::uint64_t wrong = ~0ULL >> rank_index_bits;
  std::uint64_t level = allowed.has(got) ? 0 : wrong;
  if (level == 0 && !allowed.is_anything()) {
    const double bound = allowed.bound_towards(got);
    level =
        1 + (bound > 0 ? static_cast<std::uint64_t>(fabs(got - allowed.value) / bound * (wrong - 2))
                       : 0);
  }
  return level << rank_index_bits | index_of_rank(index);
}

}  // namespace warpgauge
