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

// For a double's: the usual sum, and bounds on what its roundings have lost.
struct DoubleBounds {
  double sum;
  FloatBounds lost;
  // The sum at a scale where it cannot overflow. It is finite if all the terms are.
  double shrunk;

  __device__ static DoubleBounds of(double term) { return {term, {}, term * 0x1p-64}; }

  __device__ DoubleBounds operator+(const DoubleBounds& other) const {
    // Knuth's two-sum. It is exact unless something overflows, and then `error` is not finite.
    const double total = sum + other.sum;
    const double others_share = total - sum;
    const double error = (sum - (total - others_share)) + (other.sum - others_share);
    return {total, lost + other.lost + FloatBounds::of(error), shrunk + other.shrunk};
  }
  __device__ void operator+=(const DoubleBounds& other) { *this = *this + other; }

  __device__ Decision<double> decide() const {
    if (!isfinite(shrunk)) return {true, isnan(shrunk) ? NAN : shrunk};
    const auto [is_certain, result] = decide_between<double>(sum + lost.low, sum + lost.high);
    return {is_certain && isfinite(result), result};
  }
};

}  // namespace warpgauge
