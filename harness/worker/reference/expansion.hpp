// A sum that never rounds: Shewchuk's floating-point expansion. It shares nothing with the `exact`
// kernels, which it is the reference for.
#pragma once

#include <vector>

#include "warpgauge/operation.hpp"

namespace warpgauge {

class Expansion {
 public:
  // `Exact` has the range that keeps sums of doubles, and of their products, from overflowing.
  Expansion& operator+=(Exact term);
  Expansion& operator+=(const Expansion& other);

  // To nearest, and ties to even.
  [[nodiscard]] Exact rounded_to(Type type) const;

 private:
  std::vector<Exact> parts_;  // rising in size, and no two have a bit in the same place
  Exact not_finite_ = 0;      // the sum of the infinities and NaNs
};

}  // namespace warpgauge
