// Sum, dot and dot3 are one algorithm over different terms, so each variant is written once.
#pragma once

#include "warpgauge/kernel.hpp"

namespace warpgauge {

// Term i is the product of element i of each vector, taken in the accumulator type.
template <typename T, int Vectors>
struct Terms {
  const T* vectors[Vectors];  // NOLINT(modernize-avoid-c-arrays): std::array is for the host only

  static Terms of(const Call& call) {
    Terms terms{};
    for (int v = 0; v < Vectors; ++v) terms.vectors[v] = call.input<T>(v);
    return terms;
  }

  WARPGAUGE_HOST_DEVICE Accumulator<T> operator[](std::uint64_t i) const {
    auto product = static_cast<Accumulator<T>>(vectors[0][i]);
    for (int v = 1; v < Vectors; ++v) product *= static_cast<Accumulator<T>>(vectors[v][i]);
    return product;
  }
};

// The levels of a pairwise sum of `count` values.
constexpr std::uint64_t halvings(std::uint64_t count) {
  std::uint64_t levels = 0;
  for (; count > 1; count = ceil_div(count, 2)) ++levels;
  return levels;
}

}  // namespace warpgauge
