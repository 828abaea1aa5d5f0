// Two numbers that an exact sum lies between: every addition is made twice, rounding down and
// rounding up. If both round to the same result then so does the sum, and `decide` gives it.
#pragma once

#include <cmath>

#include "common/pack.cuh"

namespace warpgauge {

template <typename Result>
struct Decision {
  bool is_certain;
  Result result;
};

// Rounding down makes -0 of x - x, and adding +0 undoes that.
template <typename Result>
__device__ Decision<Result> decide_between(double low, double high) {
  const auto lowest = static_cast<Result>(low + 0.0);
  const auto highest = static_cast<Result>(high + 0.0);
  return {lowest == highest && signbit(lowest) == signbit(highest), lowest};
}

// For a float's sum. A double has 29 more bits and cannot overflow, so a NaN is the input's own.
struct FloatBounds {
  double low;
  double high;

  __device__ static FloatBounds of(double term) { return {term, term}; }

  __device__ FloatBounds operator+(const FloatBounds& other) const {
    return {__dadd_rd(low, other.low), __dadd_ru(high, other.high)};
  }
  __device__ void operator+=(const FloatBounds& other) { *this = *this + other; }

  __device__ Decision<float> decide() const {
    return isnan(low) ? Decision<float>{true, NAN} : decide_between<float>(low, high);
  }
};

// For a double's: the usual sum, and bounds on what its roundings have lost. The sum is kept at a
// scale where it cannot overflow, so a NaN or an infinity is the input's own.
struct DoubleBounds {
  static constexpr double scale = 0x1p64;

  double shrunk;
  FloatBounds lost;

  // Only a term near the least double loses anything by shrinking.
  __device__ static DoubleBounds of(double term) {
    const double shrunk = __dmul_rn(term, 1 / scale);
    return {shrunk, FloatBounds::of(fma(shrunk, -scale, term))};
  }

  __device__ DoubleBounds operator+(const DoubleBounds& other) const {
    // Knuth's two-sum, which is exact.
    const double total = shrunk + other.shrunk;
    const double others_share = total - shrunk;
    const double error = (shrunk - (total - others_share)) + (other.shrunk - others_share);
    const auto [low, high] = lost + other.lost;
    return {total, {__fma_rd(error, scale, low), __fma_ru(error, scale, high)}};
  }
  __device__ void operator+=(const DoubleBounds& other) { *this = *this + other; }

  __device__ Decision<double> decide() const {
    if (!isfinite(shrunk)) return {true, isnan(shrunk) ? NAN : shrunk};
    return decide_between<double>(fma(shrunk, scale, lost.low), fma(shrunk, scale, lost.high));
  }
};

}  // namespace warpgauge
